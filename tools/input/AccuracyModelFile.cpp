#include "tools/input/AccuracyModelFile.h"

#include "tools/input/NamedFile.h"

using namespace llvm;

namespace asap::input {

static std::optional<Measurement> readMeasurement(const Field &entry) {
  if (!entry.checkKeys(
          {"family", "params", "statistic", "metric", "error", "failure"}))
    return std::nullopt;
  auto family = entry.require("family").get(parseText);
  auto statistic = entry.require("statistic").get(parseText);
  auto metric = entry.require("metric").get(parseEnum<Metric>);
  auto error = entry.require("error").get(parseNonNegative);
  auto failure = entry.require("failure").get(parseProbability);
  if (!family || !statistic || !metric || !error || !failure)
    return std::nullopt;
  Measurement measurement{*family, {},       *statistic,         *metric,
                          *error,  *failure, entry.getPosition()};
  for (const auto &[name, value] : entry["params"].getEntries())
    if (std::optional<double> number = value.get(parseBound))
      measurement.params[name] = *number;
  return measurement;
}

std::vector<Measurement> readAccuracyModel(const Field &name,
                                           Messages &messages) {
  std::unique_ptr<YamlFile> file =
      readNamedFile(name, "an accuracy model", messages);
  if (!file)
    return {};
  Field root(file->documents[0], "an accuracy model", messages);
  if (!root.checkKeys({"version", "measurements"}))
    return {};
  std::vector<Measurement> measurements;
  for (const Field &entry :
       root.require("measurements").getItems("a measurement"))
    if (std::optional<Measurement> measurement = readMeasurement(entry))
      measurements.push_back(std::move(*measurement));
  return measurements;
}

} // namespace asap::input
