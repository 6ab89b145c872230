#include "tools/families/Compare.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "tools/families/Timing.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <map>
#include <random>

using llvm::StringRef;

namespace asap::trials {
namespace {

constexpr double doubt = 0.05, defaultError = 0.01, maxSeconds = 1800;
constexpr size_t maxDefaultRows = 100'000;

template <typename Value>
using InOrder =
    llvm::MapVector<std::string, Value, std::map<std::string, unsigned>>;

tl::expected<Entrant, std::string> parseEntrant(StringRef text,
                                                const Registry &registry) {
  auto [name, settings] = text.trim().split(':');
  const Family *family = registry.find(name);
  std::vector<StringRef> known;
  if (!family) {
    for (const Family *each : registry.families())
      known.emplace_back(each->name());
    return tl::unexpected("unknown family " + quote(name) + "; " +
                          suggest(name, known));
  }
  if (settings.empty())
    return Entrant{family};

  std::string form = name.str();
  for (const Family::Parameter &parameter : family->parameters()) {
    known.emplace_back(parameter.name);
    form += ":" + parameter.name + "=NUMBER";
  }
  auto malformed =
      tl::unexpected("expected " + form + ", found " + quote(text));
  Params params(known.size(), NAN);
  for (StringRef setting : llvm::split(settings, ':')) {
    auto [key, value] = setting.split('=');
    size_t index = llvm::find(known, key) - known.begin();
    if (index == known.size() || !std::isnan(params[index]) ||
        value.getAsDouble(params[index]))
      return malformed;
  }
  if (llvm::any_of(params, [](double value) { return std::isnan(value); }))
    return malformed;
  return family->validate(params).map([&] { return Entrant{family, params}; });
}

/// One family's errors over all trials, and its costs.
class Contestant {
public:
  Contestant(const Entrant &entrant, const Dataset &sample,
             const std::string &only, const TrialOptions &options);

  double predictSeconds(size_t rows, size_t trials) const;
  void runTrial(const std::vector<Pieces> &routes, const Oracle &oracle,
                uint64_t seed);
  /// Its cells, by their heading. `rank` errors may be above the one given.
  InOrder<std::string> errorCells(size_t rank);
  InOrder<std::string> costCells(const Dataset &sample, uint64_t seed) const;
  std::string modelLines(size_t rank, double failure);

  const Family &family;
  Params params;

private:
  /// The errors of one read in one metric, by each route.
  struct Errors {
    std::string statistic;
    ErrorMetric metric;
    std::map<Route, std::vector<double>> byRoute;

    double at(size_t rank) {
      double worst = 0;
      for (auto &[route, errors] : byRoute) {
        std::ranges::sort(errors, std::greater());
        worst = std::max(worst, errors[std::min(rank, errors.size() - 1)]);
      }
      return worst;
    }
  };

  Promises promises;
  std::vector<Family::Statistic> statistics;
  InOrder<Errors> errors;
};

Contestant::Contestant(const Entrant &entrant, const Dataset &sample,
                       const std::string &only, const TrialOptions &options)
    : family(*entrant.family), promises(promisesOf(sample, family)) {
  if (!only.empty() && !family.answers(only))
    throw FamilyError(std::string(family.name()) + " does not answer " + only);
  for (const Family::Statistic &statistic : family.statistics())
    if (only.empty() || statistic.name == only)
      statistics.push_back(statistic);

  auto lead = llvm::find_if(statistics, [](const Family::Statistic &each) {
    return each.metric != ErrorMetric::Exact;
  });
  if (lead == statistics.end())
    lead = statistics.begin();
  Question question{lead->name, {}, false, promises};
  if (auto probes = Oracle(sample).probes(family, *lead); !probes.empty())
    question.arguments = probes[probes.size() / 2].arguments;
  ErrorTarget target{lead->metric, options.error.value_or(defaultError),
                     options.failure};
  params =
      entrant.params ? *entrant.params : must(family.sizeFor(question, target));
}

double Contestant::predictSeconds(size_t rows, size_t trials) const {
  // Each trial builds twice, and the timings about seven times.
  return family.costs(params, double(rows), promises).updateNs * double(rows) *
         double(2 * trials + 7) / 1e9;
}

void Contestant::runTrial(const std::vector<Pieces> &routes,
                          const Oracle &oracle, uint64_t seed) {
  std::vector<std::pair<Probe, ErrorMetric>> reads;
  for (const Family::Statistic &statistic : statistics) {
    // Quantiles get both usual metrics, so that any two families compare.
    std::vector<ErrorMetric> metrics;
    if (statistic.name == "quantile")
      metrics = {ErrorMetric::Rank, ErrorMetric::Relative};
    if (!llvm::is_contained(metrics, statistic.metric))
      metrics.push_back(isMeasurable(statistic.name, statistic.metric)
                            ? statistic.metric
                            : ErrorMetric::Relative);
    for (ErrorMetric metric : metrics)
      for (const Probe &probe : oracle.probes(family, statistic))
        reads.emplace_back(probe, metric);
  }
  Subject subject(family, params, seed);
  for (const Pieces &pieces : routes) {
    if (!llvm::is_contained(routesOf(family), pieces.route))
      continue;
    StateArray state = subject.build(pieces);
    for (const auto &[probe, metric] : reads) {
      ErrorMetric shown =
          metric == ErrorMetric::Exact ? ErrorMetric::Relative : metric;
      Errors &seen =
          errors[probe.label + " " + std::string(nameOf(shown)) + " error"];
      seen.statistic = probe.statistic;
      seen.metric = metric;
      seen.byRoute[pieces.route].push_back(
          oracle.error(probe, read(state, oracle, probe), metric));
    }
  }
}

InOrder<std::string> Contestant::errorCells(size_t rank) {
  InOrder<std::string> cells;
  for (auto &[heading, seen] : errors)
    cells[heading] = formatBrief(seen.at(rank));
  return cells;
}

InOrder<std::string> Contestant::costCells(const Dataset &sample,
                                           uint64_t seed) const {
  Subject subject(family, params, seed);
  StateArray state = subject.build(sample);
  InOrder<std::string> cells;
  cells["bytes"] = std::to_string(state.bytes());
  cells["serialized bytes"] = std::to_string(must(state.serialize(0)).size());
  cells["update ns a row"] = formatBrief(timeUpdate(subject, sample));
  cells["merge ns"] = family.mergeRule() == MergeRule::None
                          ? ""
                          : formatBrief(timeMerge(subject, sample));
  Oracle oracle(sample);
  std::vector<Probe> probes = oracle.probes(family, statistics[0]);
  cells["estimate ns"] =
      probes.empty()
          ? ""
          : formatBrief(timeEstimate(state, oracle, probes[probes.size() / 2]));
  return cells;
}

std::string Contestant::modelLines(size_t rank, double failure) {
  // A statistic is only as accurate as its worst read.
  std::map<std::pair<std::string, ErrorMetric>, double> worst;
  for (auto &[heading, seen] : errors) {
    double &error = worst[{seen.statistic, seen.metric}];
    error = std::max(error, seen.at(rank));
  }
  std::vector<std::string> settings;
  for (auto [parameter, value] : llvm::zip(family.parameters(), params))
    settings.push_back(parameter.name + ": " + formatDecimal(value));
  std::string lines;
  for (const auto &[key, error] : worst) {
    if (key.second == ErrorMetric::Exact)
      continue;
    // A state that never had to approximate says nothing about one that must.
    if (error == 0 || !std::isfinite(error))
      lines +=
          llvm::formatv("  # Left out: the {0} error of {1} by {2} was {3}.\n",
                        nameOf(key.second), key.first, describe(family, params),
                        error == 0 ? "always 0" : "unbounded");
    else
      lines += llvm::formatv(
          "  - {{family: {0}, params: {{{1}}, statistic: {2}, metric: {3}, "
          "error: {4}, failure: {5}}\n",
          family.name(), llvm::join(settings, ", "), key.first,
          nameOf(key.second), formatDecimal(error), formatDecimal(failure));
  }
  return lines;
}

/// How many of the largest errors may be set aside, with the next one still
/// exceeded with probability at most `failure`, at 95% confidence.
size_t spareTrials(size_t trials, double failure) {
  size_t spare = 0;
  while (spare + 1 < trials &&
         1 - binomialTail(spare + 2, trials, failure) <= doubt)
    ++spare;
  return spare;
}

Table tabulate(const std::vector<InOrder<std::string>> &rows) {
  InOrder<std::string> blank;
  for (const auto &row : rows)
    for (const auto &[heading, cell] : row)
      blank[heading];
  Table table(rows.size() + 1);
  for (const auto &[heading, nothing] : blank) {
    table[0].push_back(heading);
    for (auto [index, row] : llvm::enumerate(rows))
      table[index + 1].push_back(row.lookup(heading));
  }
  return table;
}

} // namespace

tl::expected<std::vector<Entrant>, std::string>
parseEntrants(StringRef list, const Registry &registry) {
  std::vector<Entrant> entrants;
  for (StringRef text : llvm::split(list, ',')) {
    auto entrant = parseEntrant(text, registry);
    if (!entrant)
      return tl::unexpected(entrant.error());
    entrants.push_back(*entrant);
  }
  return entrants;
}

size_t trialsNeeded(double failure) {
  return size_t(std::ceil(std::log(doubt) / std::log1p(-failure)));
}

tl::expected<Comparison, std::string>
compareFamilies(const std::vector<Entrant> &entrants, const Dataset &data,
                const std::string &statistic, const TrialOptions &options) try {
  size_t trials = options.trials.value_or(trialsNeeded(options.failure));
  size_t rows = std::min(
      data.size(),
      options.rows.value_or(std::min((data.size() + 1) / 2, maxDefaultRows)));
  Dataset sample = data.slice(0, rows);
  std::vector<Contestant> contestants;
  for (const Entrant &entrant : entrants) {
    Contestant &added =
        contestants.emplace_back(entrant, sample, statistic, options);
    if (double seconds = added.predictSeconds(rows, trials);
        seconds > maxSeconds)
      throw FamilyError(llvm::formatv(
          "{0} would take about {1} minutes: lower --rows or --trials, or "
          "raise --error",
          describe(added.family, added.params), formatBrief(seconds / 60)));
  }

  // The rows vary as well as the seed, or a family with no randomness would
  // repeat one trial.
  std::mt19937_64 random(options.seed);
  for (size_t trial = 0; trial < trials; ++trial) {
    size_t begin = random() % (data.size() - rows + 1);
    Dataset stretch = data.slice(begin, begin + rows);
    std::vector<Pieces> routes = {{stretch, Route::Direct},
                                  {stretch, Route::Merged}};
    Oracle oracle(stretch);
    uint64_t seed = random();
    for (Contestant &contestant : contestants)
      contestant.runTrial(routes, oracle, seed);
  }

  size_t spare = spareTrials(trials, options.failure);
  std::vector<InOrder<std::string>> errorRows, costRows;
  std::string lines;
  for (Contestant &contestant : contestants) {
    errorRows.push_back(contestant.errorCells(spare));
    costRows.push_back(contestant.costCells(sample, options.seed));
    lines += contestant.modelLines(spare, options.failure);
  }
  Comparison result{{{"family"}}};
  for (const Contestant &contestant : contestants)
    result.table.push_back({describe(contestant.family, contestant.params)});
  for (const Table &part : {tabulate(errorRows), tabulate(costRows)})
    for (auto [row, cells] : llvm::zip(result.table, part))
      llvm::append_range(row, cells);
  result.caption = llvm::formatv(
      "{0} trials, each on {1} consecutive rows of {2}. Errors are the worst{3}"
      ", merged or not.",
      trials, rows, data.size(),
      spare ? " but " + std::to_string(spare) : std::string());
  result.model = "# " + result.caption + "\nversion: 1\nmeasurements:" +
                 (StringRef(lines).contains("  - {") ? "\n" : " []\n") + lines;
  return result;
} catch (const FamilyError &error) {
  return tl::unexpected<std::string>(error.what());
}

} // namespace asap::trials
