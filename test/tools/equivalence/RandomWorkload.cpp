#include "test/tools/equivalence/RandomWorkload.h"

#include "test/tools/equivalence/Random.h"

#include "llvm/ADT/StringExtras.h"

namespace asap::test {
namespace {
using Text = std::string;

/// Braces evaluate in order, which `+` does not, so a seed keeps its meaning.
Text cat(std::initializer_list<Text> parts) { return llvm::join(parts, ""); }

/// A heap with room for every item, which merging therefore cannot harm.
constexpr const char *measuredHeap =
    " {asap.accuracy_model = [{family = #asap.family<\"cms-heap\"<"
    "width = 1024, depth = 4, heap = 256>>, statistic = \"topk\", bound = "
    "#pre.accuracy<l1<0.05, 0.01, measured>>}]}";

class Generator {
public:
  explicit Generator(uint64_t seed) : random(seed) {
    // A workload draws on few of each, so that its queries have much in common.
    bool isLong = random.oneIn(3);
    for (int i = 0; i < 3; ++i)
      windows.push_back(
          isLong ? random.pick({"5m", "1h", "2h", "6h", "450m", "1d", "3d"})
                 : random.pick({"1m", "90s", "2m", "5m", "7m", "10m", "15m",
                                "1000s", "30m", "1h"}));
    for (int i = 0; i < 2; ++i) {
      matchers.push_back(
          random.pick({"", "", "", "{job='a'}", "{job!='a'}", "{code=~'5..'}",
                       "{job='b',code!~'5..'}", "{job=~'a|b'}", "{zone=''}"}));
      cadences.push_back(isLong ? random.pick({"1m", "5m", "15m", "1h"})
                                : random.pick({"30s", "1m", "1m", "5m"}));
    }
    favourite = random.below(3);
  }

  Text module() {
    Text text = cat(
        {"pre.deployment memory_gb_second 0.000001",
         random.oneIn(10) ? " no_raw_data" : "",
         random.oneIn(10) ? " lookback 2m" : "",
         random.oneIn(3) ? " prometheus_version \"2.42\"" : "",
         random.oneIn(4) ? " disk_gb_second 0.0000001" : "",
         random.oneIn(8) ? " no_query_state arrival at_rest" : "", measuredHeap,
         "\n", "pre.source @requests type counter series 1000 interval 100ms\n",
         "pre.source @latency type gauge series 1000 interval 100ms",
         random.oneIn(2) ? " range [value = [0.1, 60000.0]]" : "", "\n"});
    for (int64_t count = 2 + random.below(4); count > 0; --count)
      text += random.below(12) < (favourite == Quantiles ? 9 : 1)
                  ? approximateQuery()
                  : query(schedule(), expression(2));
    for (int count = random.oneIn(6) ? 2 : 0; count > 0; --count)
      text += query(" every " + cadences[0],
                    cat({gaugeFunction(), "(", subquery(), ")"}));
    if (random.oneIn(4))
      text += recordingRules();
    if (random.oneIn(3)) {
      text += itemQueries();
      // Few of those can read the measured heap's panes, and this one can.
      text += query(" every 1m accuracy l1<0.2, 0.01, measured>",
                    "topk by (job) (3, sum_over_time(hits[2m]))");
    }
    if (random.oneIn(6))
      text += alertAndReader();
    return text;
  }

private:
  enum Favourite { Counters, Gauges, Quantiles };

  Text query(const Text &attributes, const Text &promql) {
    return cat({"pre.query @q", std::to_string(queries++), attributes,
                " text promql \"", promql, "\"\n"});
  }

  Text schedule() {
    if (random.oneIn(12))
      return "";
    return cat({" every ", random.pick(cadences),
                random.oneIn(4)
                    ? random.pick({" phase 7s", " phase 15s", " phase 1ms"})
                    : "",
                random.oneIn(6)
                    ? random.pick({" range 3m step 1m", " range 10m step 5m",
                                   " range 2m step 45s", " range 2h step 1h"})
                    : ""});
  }

  Text shift() {
    if (!random.oneIn(4))
      return "";
    return random.pick({" offset 1m", " offset 5m", " offset 1h", " offset 37s",
                        " offset 1m", " offset -1m", " @ start()",
                        " @ end() offset 1m"});
  }

  Text window(const Text &metric) {
    return cat({metric, random.pick(matchers), "[", random.pick(windows), "]",
                shift()});
  }

  Text quantile() {
    return random.pick({"0.5", "0.5", "0.9", "0.99", "0.25", "0", "1"});
  }

  Text gaugeFunction() {
    return cat({random.pick({"sum", "sum", "count", "min", "max", "avg", "avg",
                             "last", "present"}),
                "_over_time"});
  }

  Text rangeFunction() {
    if (random.oneIn(8))
      return cat({random.pick({"irate", "resets", "changes", "delta", "idelta",
                               "deriv", "stddev_over_time", "rate",
                               "sum_over_time", "ts_of_min_over_time",
                               "ts_of_max_over_time", "ts_of_first_over_time"}),
                  "(", window(random.pick({"requests", "latency"})), ")"});
    if (random.oneIn(5) != (favourite == Counters))
      return cat(
          {random.pick({"rate", "increase"}), "(", window("requests"), ")"});
    if (random.oneIn(10))
      return cat(
          {"quantile_over_time(", quantile(), ", ", window("latency"), ")"});
    return cat({gaugeFunction(), "(", window("latency"), ")"});
  }

  Text grouping() {
    return random.pick(
        {"", " by (job)", " by (job, code)", " without (instance)"});
  }

  Text expression(int depth) {
    if (!earlier.empty() && random.oneIn(5))
      return random.pick(earlier);
    return earlier.emplace_back(
        depth == 0 || random.oneIn(3) ? rangeFunction() : composite(depth - 1));
  }

  /// Often one that another query has, under another shift.
  Text subquery() {
    if (subqueries.empty() || random.oneIn(3))
      subqueries.push_back(
          cat({"(", expression(0), ")",
               random.pick({"[3m:1m]", "[10m:5m]", "[2m:47s]"})}));
    return cat(
        {random.pick(subqueries),
         random.oneIn(2) ? shift() : random.pick({" offset 2m", " @ end()"})});
  }

  /// Thresholds are not round, so that rounding cannot decide a comparison.
  Text composite(int depth) {
    switch (random.below(10)) {
    case 9:
      return cat(
          {"(", random.pick({"histogram_count(", "histogram_quantile(0.61, "}),
           expression(depth), ") or ", expression(0), ")"});
    case 0:
    case 1:
    case 2:
      return cat({random.pick({"sum", "sum", "avg", "min", "max", "count"}),
                  grouping(), " (", expression(depth), ")"});
    case 3:
      return cat({"(", expression(depth),
                  random.pick({" / ", " + ", " * ", " or ", " unless "}),
                  expression(depth), ")"});
    case 4:
      return cat({"(sum by (job) (", expression(depth),
                  ") / on () group_left sum(", expression(depth), "))"});
    case 5:
      return cat({"(", expression(depth),
                  random.pick({" > 3.7183", " < bool 41.0937", " * 60"}), ")"});
    case 6:
      return cat({gaugeFunction(), "(", subquery(), ")"});
    case 7:
      return cat(
          {"(", expression(depth), " / scalar(max(", expression(0), ")))"});
    default:
      return cat({random.pick({"topk", "bottomk"}), grouping(), " (2, ",
                  random.pick({"max", "min"}), "_over_time(", window("latency"),
                  "))"});
    }
  }

  Text approximateQuery() {
    Text attributes =
        cat({schedule(), " accuracy ",
             random.pick({"rank", "rank", "relative", "relative", "any"}), "<",
             random.pick({"0.01", "0.02", "0.05"}), ", ",
             random.pick({"0.01", "0.001"}), ">"});
    switch (random.below(10)) {
    case 4: {
      // One term of the sum is computed exactly for another query anyway.
      Text rows = window("latency");
      Text term = cat({"quantile_over_time(0.9, ", rows, ")"});
      return cat({query(attributes,
                        cat({term, " + quantile_over_time(0.5, ", rows, ")"})),
                  query(schedule(), term)});
    }
    case 0:
      return query(attributes,
                   cat({"quantile", grouping(), " (", quantile(), ", ",
                        random.pick({Text("latency"), rangeFunction()}), ")"}));
    case 1:
      return query(attributes, cat({"quantile_over_time(", quantile(),
                                    ", latency[10m:2s])"}));
    case 2:
      // A target must not loosen what has no summary to meet it.
      return query(attributes, expression(1));
    case 3:
      // A sample bounds this error only if the values' range is promised.
      return query(cat({schedule(), " accuracy absolute<9000.0, 0.01>"}),
                   cat({"avg_over_time(", window("latency"), ")"}));
    default:
      // Exact queries may then repeat it, and must not read its sketch.
      return query(attributes,
                   earlier.emplace_back(cat({"quantile_over_time(", quantile(),
                                             ", ", window("latency"), ")"})));
    }
  }

  /// Loose targets, so that sketches are smaller than their data.
  Text itemQueries() {
    auto samples = [&] {
      return cat({"hits", random.pick(matchers), "[",
                  random.pick({"1m", "90s", "5m", "10m"}), "]", shift()});
    };
    auto total = [&] {
      return cat(
          {random.pick({"sum", "count"}), "_over_time(", samples(), ")"});
    };
    auto items = [&] {
      return random.pick({" by (job, path) (", " by (job, code, path) (",
                          " without (instance) ("});
    };
    auto ask = [&](const Text &metric, const Text &promql) {
      return query(cat({schedule(), " accuracy ", metric, "<",
                        random.pick({"0.05", "0.2", "0.4"}), ", 0.01",
                        random.oneIn(4) ? ">" : ", measured>"}),
                   promql);
    };
    Text groups = random.pick({"", " by (job)", " without (path, instance)"});
    Text ranked = random.pick({total(), cat({"sum", items(), total(), ")"}),
                               cat({"sum", items(), "rate(", samples(), "))"}),
                               cat({"count", items(), "hits)"})});
    return cat({"pre.source @hits type counter series 1000 interval 100ms "
                "max_distinct [__series__ = 100000]",
                // With no range, some samples are NaN, infinite or negative.
                random.oneIn(2) ? "\n" : " range [value = [0.0, 1.0e+12]]\n",
                ask(random.pick({"l1", "l1", "l2"}),
                    cat({"topk", groups, " (", random.pick({"1", "3", "20"}),
                         ", ", ranked, ")"})),
                ask("any", cat({"count", groups, " (",
                                random.pick({"count", "group", "max"}), items(),
                                random.pick({Text("hits"), total()}), "))"}))});
  }

  /// A chain of rules, of which any may run before the one that it reads.
  Text recordingRules() {
    Text every = cat({" every ", random.pick(cadences), " group \"rules\""});
    auto reader = [&](const Text &metric) {
      return random.oneIn(4)
                 ? cat({metric, " * 2"})
                 : cat({random.pick({"sum", "count", "max", "avg"}),
                        "_over_time(", metric, "[",
                        random.pick({"2m", "5m", "15m", "1h"}), "])"});
    };
    Text first = expression(1);
    // The same text before and after a rule reads different data.
    Text second = reader("level:one");
    std::vector<Text> rules = {query(every + " records \"level:one\"", first),
                               query(every + " records \"level:two\"", second),
                               query(every, second),
                               query(every, reader("level:two"))};
    for (int64_t i = std::ssize(rules) - 1; i > 0; --i)
      std::swap(rules[i], rules[random.below(i + 1)]);
    return llvm::join(rules, "");
  }

  /// An alert that may wait, and a window over its state.
  Text alertAndReader() {
    Text every = cat({" every ", random.pick(cadences), " group \"alerts\""});
    return cat(
        {query(cat({every, " alert alert_name \"High\"",
                    random.pick({"", " for 2m", " for 10m"}),
                    random.pick({"", "", " keep_firing_for 3m"})}),
               "max_over_time(latency[2m]) > 40"),
         query(every, cat({"sum by (alertstate) (count_over_time(ALERTS[",
                           random.pick({"5m", "15m"}), "]))"}))});
  }

  Random random;
  std::vector<Text> windows, matchers, cadences, earlier, subqueries;
  int64_t favourite;
  int queries = 0;
};
} // namespace

std::string makeRandomWorkload(uint64_t seed) {
  return Generator(seed).module();
}

} // namespace asap::test
