#include "tools/runtime/exec/OddHistograms.h"

#include "tools/runtime/histogram/Arithmetic.h"

#include <llvm/ADT/MapVector.h>

namespace asap::runtime {

Vector withHistograms(const Vector &ofFloats, const States &states,
                      std::string_view statistic, Semantics semantics) {
  bool counts = statistic == "count";
  if (!counts && statistic != "sum" && statistic != "avg")
    return ofFloats;
  struct Group {
    std::optional<double> ofFloats;
    std::vector<const Histogram *> histograms;
  };
  llvm::MapVector<LabelId, Group> groups;
  for (size_t row = 0; row < ofFloats.size(); ++row)
    groups[ofFloats.labels[row]].ofFloats = ofFloats.values[row];
  for (const OddWeight &odd : states.oddWeights)
    if (odd.histogram)
      groups[odd.group].histograms.push_back(odd.histogram.get());

  auto total = statistic == "sum" ? sumOf : meanOf;
  Vector result;
  for (const auto &[labels, group] : groups) {
    if (group.histograms.empty())
      result.add(labels, *group.ofFloats);
    else if (counts)
      result.add(labels,
                 group.ofFloats.value_or(0) + double(group.histograms.size()));
    else if (auto found = group.ofFloats ? std::nullopt
                                         : total(group.histograms, semantics))
      result.add(labels, SampleValue(std::move(*found)));
    else
      result.unsummable.push_back(labels);
  }
  return result;
}

} // namespace asap::runtime
