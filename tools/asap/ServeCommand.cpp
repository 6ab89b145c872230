// `asap serve`: answers a workload's queries in front of a Prometheus.

#include "dialects/pre/Duration.h"
#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "tools/asap/EndpointFlags.h"
#include "tools/asap/Session.h"
#include "tools/input/Field.h"
#include "tools/server/Serve.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace mlir;

namespace asap::server {
namespace {

using input::Parsed;

Parsed<uint64_t> parseMemory(StringRef text) {
  static constexpr std::pair<StringRef, double> units[] = {
      {"MB", 1e6},     {"GB", 1e9},    {"TB", 1e12},    {"M", 1e6},
      {"G", 1e9},      {"T", 1e12},    {"MiB", 0x1p20}, {"GiB", 0x1p30},
      {"TiB", 0x1p40}, {"Mi", 0x1p20}, {"Gi", 0x1p30},  {"Ti", 0x1p40}};
  for (auto [unit, size] : units)
    if (StringRef count = text; count.consume_back_insensitive(unit))
      if (double bytes = parseDouble(count.rtrim()).value_or(0) * size;
          bytes >= 1e6 && bytes <= 1e15)
        return static_cast<uint64_t>(bytes);
  return tl::unexpected(
      "expected a size of at least 1MB, as in 2GB or 512MiB, found " +
      quote(text));
}

Parsed<unsigned> parseMaxRequests(StringRef text) {
  if (unsigned count = 0;
      !text.getAsInteger(10, count) && count >= 1 && count <= 10'000)
    return count;
  return tl::unexpected("expected a whole number from 1 to 10000, found " +
                        quote(text));
}

std::vector<RecordedRule> listTakenOverRules(ModuleOp workload) {
  std::vector<RecordedRule> rules;
  for (auto query : workload.getOps<pre::QueryOp>()) {
    if (!query.getRecords() || !query.getText() ||
        !query.getGroup().value_or("").starts_with(takenOverPrefix))
      continue;
    rules.push_back({query.getGroup()->str(), query.getRecords()->str(),
                     query.getText()->str()});
    if (query.getLabels())
      for (NamedAttribute label : query.getLabelsAttr())
        rules.back().labels.emplace_back(
            label.getName().str(), cast<StringAttr>(label.getValue()).str());
  }
  return rules;
}

class ServeCommand : public Command {
public:
  void addFlags(Flags &flags) override;
  Usage checkUsage() const override;
  LogicalResult run() override;

private:
  LogicalResult resolveUpstream();
  LogicalResult makeStateFolder();
  /// Null after a printed error.
  OwningOpRef<ModuleOp> readWorkload();

  Session session;
  upstream::EndpointOptions endpoint;
  ServeOptions options;
  bool sharesCertificate = false;
};

void ServeCommand::addFlags(Flags &flags) {
  flags.addParsed("--upstream", "URL", "The Prometheus to stand in front of",
                  endpoint.url, upstream::parseUrl);
  flags.addParsed("--listen", "HOST:PORT",
                  "Where to listen (default 127.0.0.1:9095)", options.listen,
                  parseListenAddress);
  flags.addText("--state", "DIR", "Save state here, to restart quickly",
                options.state.stateFolder);
  flags.addParsed("--memory", "SIZE", "The most memory to use (default 2GB)",
                  options.state.memoryBytes, parseMemory);
  flags.addParsed(
      "--lateness", "DURATION",
      "How late a sample may reach the upstream (default 1m or more)",
      options.state.lateness, input::parseOffset);
  flags.addParsed("--replan-every", "DURATION",
                  "Learn queries from requests (default 1m with no input)",
                  options.state.replanEvery, input::parsePeriod);
  flags.addParsed("--audit-share", "NUMBER",
                  "Audit for this share of the queries' cost (default 0.002)",
                  options.state.auditShare, input::parseNonNegative);
  flags.addParsed("--upstream-timeout", "DURATION",
                  "How long to wait for the upstream (default 130s)",
                  options.timeout, input::parsePeriod);
  flags.addParsed("--max-requests", "N",
                  "Refuse more requests at once (default 256)",
                  options.maxRequests, parseMaxRequests);
  flags.addList("--ignore-header", "NAME",
                "This header of a request does not change its answer",
                options.ignoredHeaders);
  addEndpointFlags(flags, endpoint);
  flags.addSwitch("--share-certificate",
                  "Let whoever can connect read with our certificate",
                  sharesCertificate);
  session.addFlags(flags);
  session.fixTarget("serve");
  for (StringRef name : {"--target", "--sql", "--table", "--append-only"})
    flags.remove(name);
}

Usage ServeCommand::checkUsage() const {
  if (endpoint.url.base.empty())
    return tl::unexpected<std::string>(
        "give the Prometheus to stand in front of, as in --upstream "
        "http://localhost:9090");
  return session.hasInputs() ? session.checkUsage() : Usage();
}

LogicalResult ServeCommand::resolveUpstream() {
  auto resolved = endpoint.resolve();
  if (!resolved)
    return reportFailure(resolved.error());
  options.upstream = std::move(*resolved);
  if (!endpoint.certificateFile.empty() && !sharesCertificate &&
      !upstream::findHeader(options.upstream.headers, "Authorization"))
    return reportFailure(
        "clients cannot present a certificate here, so whoever can connect "
        "would read with ours: give --bearer-token-file, whose token they must "
        "then send, or allow that with --share-certificate");
  return success();
}

LogicalResult ServeCommand::makeStateFolder() {
  namespace fs = llvm::sys::fs;
  const std::string &folder = options.state.stateFolder;
  if (folder.empty())
    return success();
  std::error_code error = fs::create_directories(folder, true, fs::owner_all);
  if (!error)
    error = fs::access(folder + "/.", fs::AccessMode::Write);
  if (error)
    return reportFailure("cannot keep state in " + quote(folder) + ": " +
                         error.message());
  return success();
}

OwningOpRef<ModuleOp> ServeCommand::readWorkload() {
  if (!session.hasInputs()) {
    options.state.replanEvery = options.state.replanEvery.value_or(msPerMinute);
    if (failed(session.start()))
      return nullptr;
    return session.getPlanner().parse(
        R"(pre.deployment target {name = "serve"})", "asap");
  }
  if (failed(session.read()))
    return nullptr;
  // The accelerator lowers its own copy, once it knows the upstream's version.
  // Lowering here reports what cannot be planned while the user is looking.
  OwningOpRef<ModuleOp> workload = session.getModule().clone();
  if (failed(session.lower()) || failed(session.finish()))
    return nullptr;
  return workload;
}

LogicalResult ServeCommand::run() {
  holdSignals();
  if (failed(resolveUpstream()))
    return failure();
  OwningOpRef<ModuleOp> workload = readWorkload();
  if (!workload || failed(makeStateFolder()))
    return failure();

  options.rules = listTakenOverRules(*workload);
  auto served =
      serve(options, [&](upstream::Api &api, AcceleratorOptions state) {
        return Accelerator::create(session.getPlanner(), *workload, api,
                                   std::move(state));
      });
  return served ? success() : reportFailure(served.error());
}

} // namespace
} // namespace asap::server

std::unique_ptr<asap::Command> asap::createServeCommand() {
  return std::make_unique<server::ServeCommand>();
}
