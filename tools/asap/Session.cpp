#include "tools/asap/Session.h"

#include "dialects/pre/Ops.h"
#include "passes/select/ForcedFamily.h"
#include "passes/target/sql/Promise.h"
#include "tools/input/Importer.h"
#include "tools/input/WorkloadFile.h"

#include "mlir/IR/Verifier.h"
#include "tools/export/ApplyTarget.h"
#include "tools/support/Installation.h"

using namespace mlir;

namespace asap {

static void printDiagnostic(Diagnostic &diagnostic) {
  input::Position position = {"asap"};
  if (auto at = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>())
    position = {at.getFilename().str(), at.getLine(), at.getColumn()};
  input::Severity severity = input::Severity::Note;
  if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
    severity = input::Severity::Error;
  else if (diagnostic.getSeverity() == DiagnosticSeverity::Warning)
    severity = input::Severity::Warning;
  llvm::errs() << input::Message{severity, position, diagnostic.str()}.str()
               << '\n';

  for (Diagnostic &note : diagnostic.getNotes()) {
    if (note.getLocation() == diagnostic.getLocation())
      llvm::errs() << "  note: " << note << '\n';
    else
      printDiagnostic(note);
  }
}

/// A table whose facts say `append_only: false` keeps its word.
static void promiseEveryTable(ModuleOp module, const input::Workload &stated) {
  for (auto source : module.getOps<pre::SourceOp>()) {
    auto facts = stated.sources.find(source.getSymName().str());
    if (source.getTable() && (facts == stated.sources.end() ||
                              facts->second.appendOnly.value_or(true)))
      source.setAppendOnly(true);
  }
}

static void setPrometheusVersion(ModuleOp module, StringRef version) {
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  if (module.getOps<pre::DeploymentOp>().empty())
    pre::DeploymentOp::create(builder, module.getLoc(), TypeRange(),
                              ValueRange());
  (*module.getOps<pre::DeploymentOp>().begin()).setPrometheusVersion(version);
}

std::unique_ptr<Planner>
createPlanner(const std::vector<std::string> &familyPlugins,
              RuleOptions rules) {
  auto families = loadFamilies(familyPlugins);
  if (!families) {
    (void)reportFailure(families.error());
    return nullptr;
  }
  rules.shareFolder = shareFolder();
  return Planner::create(std::move(*families), rules, printDiagnostic);
}

void Session::addFlags(Flags &flags) {
  using namespace input;
  flags.setOperands(inputs.paths);
  auto addQueryFlag = [&](Language language, StringRef help) {
    auto addQuery = [this, language](StringRef text) {
      return parseText(text).map([&](const std::string &query) {
        inputs.texts.emplace_back(language, query);
      });
    };
    flags.add("--" + spell(language).str(), "TEXT", help, addQuery,
              Flags::Times::Many);
  };
  addQueryFlag(Language::PromQL, "Add a PromQL query");
  addQueryFlag(Language::MetricsQL, "Add a MetricsQL query");
  addQueryFlag(Language::SQL, "Add a SQL query");

  tableFiles.addFlag(flags);

  Settings &defaults = inputs.defaults;
  flags.addParsed("--every", "DURATION", "Default time between runs of a query",
                  defaults.every, parsePeriod);
  flags.addParsed("--error", "NUMBER", "Default error allowed: 0.01 is 1%",
                  defaults.error, parseNonNegative);
  flags.addParsed("--metric", "relative|absolute|rank|l1|l2",
                  "Default measure of that error", defaults.metric,
                  parseEnum<Metric>);
  flags.addParsed("--language", "promql|metricsql",
                  "Default language of rule files and dashboards",
                  defaults.language, parseRuleLanguage);
  flags.addParsed("--prometheus-version", "VERSION",
                  "Read PromQL as this release does, such as 2.42",
                  prometheusVersion, parsePrometheusVersion);
  flags.addText(
      "--target",
      "embedded|clickhouse|duckdb|spark|prometheus|serve|PROFILE.yaml",
      "The engine to plan for", askedTarget);
  flags.add(
      "--var", "NAME=VALUE",
      "Set a dashboard variable; repeat for several values",
      [this](StringRef text) { return inputs.addVariable(text); },
      Flags::Times::Many);
  flags.addSwitch("--append-only",
                  "Promise that no table's rows are ever changed or deleted",
                  appendOnly);
  flags.addSwitch("--strict",
                  "Fail if a query is rejected or a file is skipped", strict);

  flags.addList("--family-plugin", "FILE.so", "Load more summary families",
                familyPlugins);
  flags.addText(
      "--force-family", "NAME",
      "Use this family wherever it meets the target, whatever it costs",
      forcedFamily);
  flags.addList("--rules", "FILE.pdll", "Load more rewrite rules",
                ruleOptions.files);
  flags.addList("--disable-rule", "NAME", "Turn a rewrite rule off",
                ruleOptions.disabled);
}

void Session::addPrometheusFlags(Flags &flags) {
  Flags own;
  own.addSwitch("--observed-increments",
                "Prometheus: read long rates from recorded panes",
                prometheusOptions.observedIncrements);
  own.addSwitch("--rewrite-dashboards",
                "Prometheus: make panels read recording rules",
                prometheusOptions.rewritesDashboards);
  flags.addAll(own, prometheusFlag);
}

Usage Session::checkUsage() const {
  if (inputs.paths.empty() && inputs.texts.empty())
    return tl::unexpected<std::string>(
        "no input: name a workload file, a rule file, a .sql file or a folder, "
        "'-' for "
        "standard input, or give a query with --promql or --sql");
  if (inputs.defaults.error >= 1.0 &&
      inputs.defaults.metric != input::Metric::Absolute)
    return tl::unexpected<std::string>(
        "--error must be below 1 unless --metric is absolute: 1% is 0.01");
  return {};
}

/// Allowing a family that is absent does no harm, but may be a misspelling.
void Session::warnOfUnknownFamilies() {
  const Registry &families = planner->getFamilies();
  std::vector<StringRef> known;
  for (const Family *family : families.families())
    known.emplace_back(family->name());
  for (auto deployment : module->getOps<pre::DeploymentOp>())
    if (ArrayAttr allowed = deployment.getFamiliesAttr())
      for (StringRef name : allowed.getAsValueRange<StringAttr>())
        if (!families.find(name))
          deployment.emitWarning() << "no family " << quote(name)
                                   << " is loaded; " << suggest(name, known);
}

LogicalResult Session::read() {
  if (failed(start()))
    return failure();
  MLIRContext &context = getContext();

  tableFiles.offerSchemas(inputs, context);
  input::ReadResult result = input::readWorkload(inputs);
  for (const input::Message &message : result.messages) {
    llvm::errs() << message.str() << '\n';
    skippedInput |= message.severity == input::Severity::Warning;
  }
  if (!result.workload)
    return failure();
  files = std::move(result.files);

  module = importWorkload(*result.workload, context);
  if (!module || failed(verify(*module)))
    return failure();
  if (module->getOps<pre::QueryOp>().empty())
    return emitError(UnknownLoc::get(&context), "the inputs hold no query");
  warnOfUnknownFamilies();
  if (!prometheusVersion.empty())
    setPrometheusVersion(*module, prometheusVersion);
  if (appendOnly)
    promiseEveryTable(*module, *result.workload);
  input::Messages messages;
  LogicalResult applied = applyTarget(*module, askedTarget, messages);
  for (const input::Message &message : messages.take())
    llvm::errs() << message.str() << '\n';
  if (failed(applied))
    return failure();
  if (!prometheusFlag.empty() && getTarget() != TargetKind::Prometheus)
    return emitError(UnknownLoc::get(&getContext()),
                     prometheusFlag + " does not apply to this target");
  return forcedFamily.empty() ? success() : forceFamily(*module, forcedFamily);
}

LogicalResult Session::lower() {
  LogicalResult lowered = planner->lower(*module);
  reportRejections();
  return lowered;
}

LogicalResult Session::plan(solver::Search search) {
  if (getTarget() == TargetKind::Prometheus)
    return emitError(UnknownLoc::get(&getContext()),
                     "only Prometheus can run a plan for Prometheus; --target "
                     "embedded plans for the bundled runtime");
  auto planOf = [&](ModuleOp workload) {
    return planner->plan(workload, search);
  };
  LogicalResult planned = getTarget() == TargetKind::Sql
                              ? planAndPricePromise(*module, planOf)
                              : planOf(*module);
  reportRejections();
  return planned;
}

FailureOr<prometheus::Outcome>
Session::planForPrometheus(solver::Search search) {
  FailureOr<prometheus::Outcome> outcome = prometheus::planRules(
      *module, files, *planner, prometheusOptions, search);
  reportRejections();
  return outcome;
}

void Session::reportRejections() {
  for (auto query : module->getOps<pre::QueryOp>())
    if (query.getRejected() && rejected.insert(query.getQueryName()).second)
      query.emitError() << "cannot plan '" << query.getQueryName()
                        << "': " << *query.getRejected();
}

std::string Session::printModule() {
  std::string text;
  llvm::raw_string_ostream os(text);
  module->print(os, OpPrintingFlags().enableDebugInfo());
  return text;
}

LogicalResult Session::finish() {
  auto total = llvm::range_size(module->getOps<pre::QueryOp>());
  if (rejected.size() == total)
    return reportFailure("no query can be planned");
  if (strict && !rejected.empty())
    return reportFailure("--strict is set, and " + Twine(rejected.size()) +
                         " of " + Twine(total) + " queries cannot be planned");
  if (strict && skippedInput)
    return reportFailure("--strict is set, and a file was skipped");
  return success();
}

} // namespace asap
