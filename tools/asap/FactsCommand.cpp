// `asap facts`: measures sources, and prints them as a `sources:` section.

#include "dialects/support/Time.h"
#include "passes/frontend/sql/Schema.h"
#include "tools/asap/EndpointFlags.h"
#include "tools/asap/Output.h"
#include "tools/asap/Session.h"
#include "tools/facts/FileFacts.h"
#include "tools/facts/ServerFacts.h"
#include "tools/facts/TableFacts.h"
#include "tools/run/WantedLabels.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap::facts {
namespace {

class FactsCommand : public Command {
public:
  void addFlags(Flags &flags) override;
  Usage checkUsage() const override;
  LogicalResult run() override;

private:
  // Each of these reports its own failure.
  LogicalResult addMetrics();
  LogicalResult addTable(const input::TableFile &given);

  /// Null if neither a workload nor a flag names any.
  std::optional<Wanted> findWanted();
  void warnOfAbsent(const Wanted &wanted) const;

  Session session;
  Output output;
  std::string dataPath;
  std::optional<upstream::Url> url;
  upstream::EndpointOptions endpoint;
  /// The last flag given that only a server takes.
  std::string serverFlag;
  std::vector<std::string> names;
  std::optional<int64_t> at;

  std::vector<Source> sources;
};

void FactsCommand::addFlags(Flags &flags) {
  flags.addText("--data", "PATH",
                "Measure an OpenMetrics file, or a folder of them", dataPath);
  flags.addParsed("--prometheus", "URL", "Measure the metrics on a server", url,
                  upstream::parseUrl);
  flags.addList("--source", "METRIC",
                "Measure this metric, beside those that INPUT reads", names);
  Flags serverFlags;
  serverFlags.addParsed("--at", "TIME", "Measure the server as it was at TIME",
                        at, parseTime);
  addEndpointFlags(serverFlags, endpoint);
  flags.addAll(serverFlags, serverFlag);
  output.addFlag(flags);
  session.addFlags(flags);
}

Usage FactsCommand::checkUsage() const {
  bool hasMetrics = url || !dataPath.empty();
  if (!hasMetrics && !session.hasTableFiles())
    return tl::unexpected<std::string>(
        "give --data PATH, --table NAME=FILE or --prometheus URL");
  if (url && !dataPath.empty())
    return tl::unexpected<std::string>("give either --data or --prometheus");
  if (!url && !serverFlag.empty())
    return tl::unexpected(serverFlag + " applies only to --prometheus");
  if (!hasMetrics && !names.empty())
    return tl::unexpected<std::string>(
        "--source applies only to --data and --prometheus");
  return session.hasInputs() ? session.checkUsage() : Usage();
}

std::optional<Wanted> FactsCommand::findWanted() {
  if (!session.hasInputs() && names.empty())
    return std::nullopt;
  Wanted wanted;
  if (ModuleOp module = session.getModule()) {
    // For a selector with no name, this has names that are made up.
    std::map<std::string, run::Wants> read = run::findWants(module);
    for (auto source : module.getOps<pre::SourceOp>()) {
      auto found = read.find(source.getSymName().str());
      if (found == read.end() || source.getTableAttr())
        continue;
      std::set<std::string> &labels = wanted[found->first].emplace();
      for (const run::Want &want : found->second)
        if (want.kind != run::Want::Kind::Counter)
          labels.insert(want.label);
    }
  }
  for (const std::string &name : names)
    wanted[name] = std::nullopt;
  return wanted;
}

void FactsCommand::warnOfAbsent(const Wanted &wanted) const {
  Wanted absent = wanted;
  for (const Source &source : sources)
    if (source.series != 0)
      absent.erase(source.name);
  // Files may hold just a part of what their server has.
  for (const std::string &name : llvm::make_first_range(absent))
    llvm::errs() << "asap: warning: " << quote(name) << " has no series"
                 << (url ? "\n" : ", and is left out\n");
}

LogicalResult FactsCommand::addMetrics() {
  std::optional<Wanted> wanted = findWanted();
  if (url) {
    endpoint.url = *url;
    auto resolved = endpoint.resolve();
    if (!resolved)
      return reportFailure(resolved.error());
    upstream::Client client(*resolved, PrometheusApi::limits);
    PrometheusApi api(client);
    auto measured = measureServer(api, wanted, at);
    if (!measured)
      return reportFailure(measured.error());
    sources = std::move(*measured);
  } else {
    auto data = readOpenMetrics(dataPath);
    if (!data)
      return reportPlaced(data.error());
    sources = measureFiles(*data, wanted);
  }
  if (wanted)
    warnOfAbsent(*wanted);
  return success();
}

LogicalResult FactsCommand::addTable(const input::TableFile &given) {
  auto isNamed = [&](StringRef name) {
    return name.equals_insensitive(given.name);
  };
  if (llvm::any_of(sources, [&](Source &other) { return isNamed(other.name); }))
    return reportFailure(quote(given.name) + " is both a metric and a table");

  pre::SchemaType schema;
  // A second declaration would have to repeat the first one's keys and NULLs.
  bool isDeclared = false;
  if (ModuleOp module = session.getModule())
    for (auto source : module.getOps<pre::SourceOp>())
      if (source.getTableAttr() && isNamed(source.getSymName())) {
        schema = cast<pre::SchemaType>(source.getTableAttr().getValue());
        auto place = source.getLoc()->findInstanceOf<FileLineColLoc>();
        isDeclared = !place || place.getFilename() != given.path;
      }
  if (!schema) {
    std::optional<sql::Table> table = given.inferSchema();
    if (!table)
      return failure();
    schema = sql::toSchema(&session.getContext(), *table);
  }

  const tables::Database *database = session.getTableFiles().getDatabase();
  if (!database)
    return failure();
  tables::Status loaded = tables::TableFile::open(*database, given.path)
                              .and_then([&](const tables::TableFile &file) {
                                return file.createTable(given.name, schema);
                              });
  if (!loaded)
    return reportPlaced(loaded.error());
  auto source = measureTable(*database, given.name, schema);
  if (!source)
    return reportFailure(source.error());
  if (!isDeclared)
    source->columns = spellColumns(schema);
  sources.push_back(std::move(*source));
  return success();
}

LogicalResult FactsCommand::run() {
  if (failed(session.hasInputs() ? session.load() : session.start()))
    return failure();
  if ((url || !dataPath.empty()) && failed(addMetrics()))
    return failure();

  input::Inputs files;
  session.getTableFiles().offerSchemas(files, session.getContext());
  for (const input::TableFile &file : files.tableFiles)
    if (failed(addTable(file)))
      return failure();

  if (sources.empty())
    return reportFailure("found no series to measure");
  if (failed(output.write(print(sources))))
    return failure();
  return session.hasInputs() ? session.finish() : success();
}

} // namespace
} // namespace asap::facts

std::unique_ptr<asap::Command> asap::createFactsCommand() {
  return std::make_unique<facts::FactsCommand>();
}
