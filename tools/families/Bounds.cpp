// Counts how often a statistic misses its bound. Trials have independent seeds,
// so if the bound holds, the misses of one read on one shape of data are at
// most binomial. Reads of one state are not independent, and are never pooled.

#include "dialects/support/Number.h"
#include "tools/families/Check.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <map>
#include <random>
#include <set>

namespace asap::trials {
namespace {

/// The chance that a true claim is reported as failed.
constexpr double falseAlarm = 1e-4;
constexpr size_t defaultTrials = 100, defaultRows = 6000, fewestRows = 200;
/// Trials are spread over this many datasets of each shape.
constexpr size_t datasets = 5;
/// The targets to size for, each tried if the one before is too slow.
constexpr std::array errors = {0.1, 0.2, 0.4, 0.8};
constexpr const char *neverErred =
    "every answer was exact, so the bound was not tried: raise --rows";

struct Tally {
  size_t trials = 0, misses = 0;
  /// The highest chance of a miss that was claimed.
  double failure = 0;
  double worst = 0, worstBound = 0;

  void add(double error, const ErrorBound &bound) {
    ++trials;
    failure = std::max(failure, bound.failure);
    if (error <= bound.error * (1 + 1e-9))
      return;
    ++misses;
    if (error >= worst)
      std::tie(worst, worstBound) = std::pair(error, bound.error);
  }
};

/// All that was seen of one statistic by one route.
class Record {
public:
  Record(const Family &family, const Family::Statistic &statistic, Route route,
         double failure)
      : family(family), statistic(statistic), route(route), failure(failure) {}

  void run(const Dataset &data, Shape shape, const Params &params,
           const std::vector<Oracle> &oracles, size_t trials,
           std::mt19937_64 &seeds);
  Finding conclude(bool everInexact) const;
  bool sawError() const { return worst > 0; }

private:
  struct Read {
    const Oracle *oracle;
    Probe probe;
    std::vector<std::pair<ErrorBound, Tally *>> bounds;
  };
  std::vector<Read> plan(const Dataset &data, Shape shape, const Params &params,
                         const std::vector<Oracle> &oracles);
  std::string claim() const;

  const Family &family;
  const Family::Statistic &statistic;
  Route route;
  double failure;
  /// By where the read was made, and the failure probability asked for.
  std::map<std::pair<std::string, double>, Tally> tallies;
  /// The shapes on which the bound was unknown, by the reason.
  std::map<std::string, std::set<std::string>> unknown;
  std::string refusal;
  size_t states = 0;
  /// Of all reads, and of the one that came nearest to its bound.
  double worst = 0, nearestError = 0, nearestBound = 0;
  /// Whether each read with no bound gave what a direct build does.
  bool matchesDirect = true;
};

std::vector<Record::Read> Record::plan(const Dataset &data, Shape shape,
                                       const Params &params,
                                       const std::vector<Oracle> &oracles) {
  std::vector<Read> reads;
  Promises promises = promisesOf(data, family);
  for (auto [index, oracle] : llvm::enumerate(oracles))
    for (const Probe &probe : oracle.probes(family, statistic)) {
      Read &read = reads.emplace_back(Read{&oracle, probe});
      std::string where = probe.label + " on " + nameOf(shape) + " data";
      if (family.holdsAllGroups())
        where += index ? ", smallest group" : ", largest group";
      Question question{statistic.name, probe.arguments, countsAsMerged(route),
                        promises};
      // A looser bound is missed more often, which a test can tell far sooner.
      for (double level : std::set{failure, 0.25}) {
        ErrorBound bound = family.bound(params, question, level);
        if (!bound.isKnown())
          unknown[bound.unknown].insert(nameOf(shape));
        else if (std::isfinite(bound.error) && bound.failure < 1)
          read.bounds.emplace_back(bound, &tallies[{where, level}]);
        else
          unknown["its bound allows any answer"].insert(nameOf(shape));
      }
    }
  return reads;
}

void Record::run(const Dataset &data, Shape shape, const Params &params,
                 const std::vector<Oracle> &oracles, size_t trials,
                 std::mt19937_64 &seeds) try {
  std::vector<Read> reads = plan(data, shape, params, oracles);
  if (reads.empty())
    return;
  if (llvm::all_of(reads, [](const Read &r) { return r.bounds.empty(); }))
    trials = 1;
  Pieces pieces(data, route);
  for (size_t trial = 0; trial < trials; ++trial, ++states) {
    Subject subject(family, params, seeds());
    StateArray state = subject.build(pieces);
    std::optional<StateArray> direct;
    for (const Read &each : reads) {
      Estimates answer = read(state, *each.oracle, each.probe);
      if (each.bounds.empty()) {
        if (route == Route::Direct || trial > 0 || !matchesDirect)
          continue;
        if (!direct)
          direct = subject.build(data);
        matchesDirect = agree(answer, read(*direct, *each.oracle, each.probe));
        continue;
      }
      double error = each.oracle->error(each.probe, answer, statistic.metric);
      for (const auto &[bound, tally] : each.bounds)
        tally->add(error, bound);
      worst = std::max(worst, error);
      double allowed = each.bounds[0].first.error;
      if (error > 0 && error * nearestBound >= nearestError * allowed)
        std::tie(nearestError, nearestBound) = std::pair(error, allowed);
    }
  }
} catch (const FamilyError &error) {
  if (refusal.empty())
    refusal = "on " + nameOf(shape) + " data: " + error.what();
}

std::string Record::claim() const {
  constexpr std::array words = {"",
                                " after a round trip",
                                " after merges",
                                " after a roll-up",
                                " after overlapping merges",
                                " after a subtraction",
                                " after deletions"};
  return statistic.name + words[static_cast<size_t>(route)];
}

Finding Record::conclude(bool everInexact) const {
  if (!refusal.empty())
    return {Verdict::Failed, claim(), refusal};

  double least = 1;
  std::string evidence;
  bool couldFail = false;
  double threshold = falseAlarm / double(std::max<size_t>(tallies.size(), 1));
  for (const auto &[key, tally] : tallies) {
    couldFail |=
        binomialTail(tally.trials, tally.trials, tally.failure) < threshold;
    double chance = binomialTail(tally.misses, tally.trials, tally.failure);
    if (chance >= least)
      continue;
    least = chance;
    evidence = llvm::formatv(
        "{0}: {1} of {2} trials missed the bound, where {3}% may; worst error "
        "{4} against {5}",
        key.first, tally.misses, tally.trials, formatBrief(100 * tally.failure),
        formatBrief(tally.worst), formatBrief(tally.worstBound));
  }
  if (least < threshold)
    return {Verdict::Failed, claim(), evidence};

  std::string gaps;
  for (const auto &[reason, where] : unknown)
    gaps +=
        "; no bound" +
        (tallies.empty() ? "" : " on " + llvm::join(where, ", ") + " data") +
        ": " + reason;
  if (states == 0)
    return {Verdict::Untested, claim(), "its meaning is not known"};
  if (tallies.empty() && route != Route::Direct && matchesDirect)
    return {Verdict::Passed, claim(), "the same answers as a direct build"};
  if (tallies.empty())
    return {Verdict::Untested, claim(), gaps.substr(2)};
  if (!couldFail)
    return {Verdict::Untested, claim(),
            "too few trials to tell: raise --trials"};
  if (statistic.metric == ErrorMetric::Exact)
    return {Verdict::Passed, claim(),
            llvm::formatv("{0} states, exact", states)};
  if (!everInexact)
    return {Verdict::Untested, claim(), neverErred};
  return {Verdict::Passed, claim(),
          llvm::formatv("{0} states, worst {1} error {2} against {3}{4}",
                        states, nameOf(statistic.metric),
                        formatBrief(nearestError), formatBrief(nearestBound),
                        gaps)};
}

/// Of all rows, or of the largest and the smallest group.
std::vector<Oracle> oraclesFor(const Dataset &data, const Family &family) {
  if (family.holdsAllGroups())
    return {Oracle(data, 0), Oracle(data, generatedGroups - 1)};
  return {Oracle(data)};
}

} // namespace

TrialSize chooseTrialSize(const Family &family,
                          const Family::Statistic &statistic, Shape shape,
                          const TrialOptions &options, bool coarse) {
  constexpr double dearUpdateNs = 1000, buildNs = 300'000;
  size_t rows = options.rows.value_or(defaultRows);
  Dataset sample = generate(shape == Shape::Short ? Shape::Uniform : shape,
                            rows, family, options.seed);
  Question question{statistic.name, {}, false, promisesOf(sample, family)};
  if (auto probes = Oracle(sample).probes(family, statistic); !probes.empty())
    question.arguments = probes[probes.size() / 2].arguments;

  tl::expected<Params, std::string> params;
  double updateNs = 0;
  for (double error : errors) {
    const Promises &range = question.promises;
    if (coarse && statistic.metric == ErrorMetric::Absolute &&
        !family.takesItems())
      error *= range.maxValue - range.minValue;
    else if (coarse)
      error = errors.back();
    auto sized = family.sizeFor(
        question,
        {statistic.metric, options.error.value_or(error), options.failure});
    if (!sized && updateNs > 0)
      break;
    params = sized;
    if (!params)
      continue;
    updateNs = family.costs(*params, double(rows), question.promises).updateNs;
    if (!(updateNs > dearUpdateNs))
      break;
  }
  if (!options.rows && updateNs * double(rows) > buildNs * (coarse ? 10 : 1))
    rows = std::max(fewestRows, size_t(buildNs / updateNs));
  return {must(params), rows};
}

std::vector<Finding> checkBounds(const Family &family,
                                 const Family::Statistic &statistic,
                                 const TrialOptions &options, bool coarse) {
  if (!isMeasurable(statistic.name, statistic.metric))
    return {{Verdict::Untested, statistic.name,
             llvm::formatv("the meaning of its {0} error is not known",
                           nameOf(statistic.metric))}};
  std::vector<Record> records;
  for (Route route : routesOf(family))
    records.emplace_back(family, statistic, route, options.failure);

  // One miss refutes an exact answer, so it needs few trials.
  size_t trials = options.trials.value_or(
      statistic.metric == ErrorMetric::Exact ? 2 * datasets : defaultTrials);
  std::mt19937_64 seeds(options.seed);
  std::vector<Finding> findings;
  for (Shape shape : shapes) {
    TrialSize trialSize;
    try {
      trialSize = chooseTrialSize(family, statistic, shape, options, coarse);
    } catch (const FamilyError &error) {
      findings.push_back({Verdict::Untested,
                          statistic.name + " on " + nameOf(shape) + " data",
                          error.what()});
      continue;
    }
    for (size_t i = 0; i < datasets; ++i) {
      size_t rows = trialSize.rows - trialSize.rows * i / (datasets + 1);
      Dataset data = generate(shape, rows, family, seeds());
      std::vector<Oracle> oracles = oraclesFor(data, family);
      for (Record &record : records)
        record.run(data, shape, trialSize.params, oracles,
                   (trials + datasets - 1 - i) / datasets, seeds);
    }
  }
  if (findings.size() == shapes.size())
    return {{Verdict::Untested, statistic.name, findings[0].detail}};
  bool everInexact = llvm::any_of(records, std::mem_fn(&Record::sawError));
  for (const Record &record : records)
    findings.push_back(record.conclude(everInexact));
  // A state too large to err on these rows may do so at a coarser target.
  if (!coarse && !options.error &&
      llvm::any_of(findings,
                   [](const Finding &f) { return f.detail == neverErred; }) &&
      llvm::none_of(findings, [](const Finding &f) {
        return f.verdict == Verdict::Failed;
      }))
    return checkBounds(family, statistic, options, /*coarse=*/true);
  return findings;
}

} // namespace asap::trials
