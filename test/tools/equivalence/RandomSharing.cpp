#include "test/tools/equivalence/RandomSharing.h"

#include "test/tools/equivalence/Random.h"

#include "llvm/ADT/StringExtras.h"
#include <map>

namespace asap::test {
namespace {
using Text = std::string;
using Options = std::vector<Text>;

// clang-format off
const Options exactShapes = {
  "rate(m<rows>[<window>)", "increase(m<rows>[<window>)", "<total>_over_time(m<rows>[<window>)",
  "last_over_time(m<rows>[<window>)", "avg_over_time(m<rows>[<window>)",
  "quantile_over_time(0.5, m<rows>[<window>)",
  "<total><keys> (rate(m<rows>[<window>))", "<total><keys> (m<rows>)", "group<keys> (m<rows> > 3.7183)",
  "sum<keys> (sum_over_time(m<rows>[<window>))", "sum<keys> (count_over_time(m<rows>[<window>))",
  "max<keys> (max_over_time(m<rows>[<window>))", "min<keys> (min_over_time(m<rows>[<window>))",
  "avg<keys> (m<rows>)", "stddev<keys> (m<rows> * 2)", "<total><keys> (max_over_time(m<rows>[2m:1m]))",
  "sum<keys> (rate(m<rows>[<window>)) / sum<keys> (rate(m[<window>))",
  "<order>, m<rows>)", "<order>, m<rows>)", "topk<keys> (<k>, max_over_time(m<rows>[<window>))",
  "bottomk<keys> (<k>, m<rows>)", "<sort>(<total><keys> (rate(m<rows>[<window>)))",
  "<total>_over_time(sum<keys> (rate(m<rows>[1m]))[<steps><shift>)",
  "<total>_over_time(m<rows>[<steps><shift>)",
  "max_over_time(<total>_over_time(rate(m<rows>[1m])[<steps><shift>)[2m:1m]<shift>)",
  "<total>_over_time(sum(m<rows>)[<steps><shift>) / count_over_time(sum(m<rows>)[<steps>)"};
const Options estimatedShapes = {
  "quantile_over_time(<q>, m<rows>[<window>)", "quantile<keys> (<q>, m<rows>)",
  "quantile<keys> (<q>, rate(m<rows>[<window>))", "count<keys> (count by (job, code, instance) (m<rows>))"};
/// Each query of a workload takes its own, so that one quantile has exact and
/// approximate readers, alone and as a term.
const Options quantileReaders = {
  "<quantile>", "<quantile>", "<quantile> + <quantile>", "<quantile> / <quantile>",
  "2 * <quantile> + <quantile>", "<quantile> * <quantile> + <quantile>", "sqrt(<quantile>) + abs(<quantile>)",
  "<quantile> + avg_over_time(m<rows>[<window>)", "(<quantile> or <quantile>) + <quantile>",
  "max<keys> (<quantile>)", "sum<keys> (<quantile>) + min<keys> (<quantile>)", "<quantile> - <quantile>",
  "<quantile> + scalar(max(<quantile>))", "max_over_time(<quantile>[2m:1m]<shift>)"};

/// A workload takes one list for each hole, and each query one entry of it.
const std::map<Text, std::vector<Options>> holes = {
  {"rows", {{""}, {"{job='a'}"},
            {"", "{code=~'5..'}", "{job='a'}", "{job='a',code=~'5..'}", "{job='a',code!~'5..'}"},
            {"", "{job='a'}", "{job!='a'}"}, {"{job='a'}", "{job='b'}", "{job=~'a|b'}"},
            {"{job=~'a|b'}", "{job=~'b|a'}", "{job=~'a|b',job!='c'}", "{job=~'a|'}"},
            {"{zone=''}", "{zone!=''}", "{zone=~'.*'}", "{zone='x',job='a'}"}}},
  {"window", {{"1m]"}, {"1m]"}, {"3m]"}, {"2m]", "1m]", "1m] offset 1m"}, {"90s]", "2m] offset 37s", "5m]"}}},
  {"long", {{"10m]", "5m] offset 3m", "15m] offset 37s"}}},
  {"keys", {{""}, {" by (job)"}, {"", " by (job)", " by (job, code)"}, {" by (job)", " by (code)", " by (zone)"},
            {" without (instance)", " without (instance, code)", " by (job)", " without ()"},
            {" by (__name__, job)", " by (job)", " by (__name__)"}}},
  {"total", {{"sum"}, {"count"}, {"min"}, {"max"}}},
  {"order", {{"topk(<k>", "quantile(<q>"}, {"topk by (job) (<k>", "quantile by (job) (<q>"}}},
  {"steps", {{"3m:1m]"}, {"3m:1m]", "2m:1m]"}, {"2m:47s]"}}},
  {"shift", {{"", " offset 1m", " offset 37s"}, {"", " offset 5m", " offset -1m"}, {" offset 2m"},
             {"", " @ start()", " @ end() offset 1m"}}},
  {"sort", {{"sort", "sort_desc"}}},
  {"quantile", {{"quantile_over_time(<q>, m<rows>[<window>)"}}},
  {"k", {{"1", "2", "5"}}},
  {"q", {{"0.5", "0.9", "0", "1"}}},
  {"every", {{"1m"}, {"1m"}, {"1m", "30s", "1m phase 7s"}, {"1m range 2m step 1m", "1m"}}},
  {"target", {{"rank<0.05, 0.01>", "rank<0.1, 0.01>"}, {"relative<0.02, 0.01>", "relative<0.1, 0.01>"}}}};
// clang-format on

class Generator {
public:
  explicit Generator(uint64_t seed) : random(seed) {
    for (const auto &[name, lists] : holes)
      chosen[name] = random.pick(lists);
  }

  Text module() {
    Text text = "pre.deployment memory_gb_second 0.000001";
    text += random.oneIn(3) ? " prometheus_version \"2.42\"" : "";
    text += "\npre.source @m series 1000 interval 100ms";
    text += random.oneIn(2) ? " range [value = [0.0, 1.0e+12]]\n" : "\n";
    if (random.oneIn(12))
      return text + readersOfQuantiles();
    bool isEstimated = random.oneIn(5);
    Text shape = random.pick(isEstimated ? estimatedShapes : exactShapes);
    // Only long windows of a steady metric can do without their edges.
    if (isEstimated && random.oneIn(16)) {
      text += "pre.source @s series 1000 interval 2s steady\n";
      shape = "quantile_over_time(<q>, s[<long>)";
      chosen["target"] = {"rank<0.2, 0.01>", "rank<0.3, 0.01>"};
    }
    for (int64_t count = 2 + random.below(3); count > 0; --count) {
      text += "pre.query @q" + std::to_string(count);
      text += fill(" every <every>");
      // An exact query beside them must not read a sketch.
      if (isEstimated && !random.oneIn(6))
        text += " accuracy " + random.pick(chosen["target"]);
      text += " text promql \"" + fill(shape) + "\"\n";
    }
    return text;
  }

private:
  Text readersOfQuantiles() {
    chosen["q"] = {"0.5", "0.9"};
    chosen["rows"] = {random.pick(chosen["rows"])};
    Text text;
    for (int64_t count = 2 + random.below(2); count > 0; --count) {
      text += "pre.query @q" + std::to_string(count) + " every 1m";
      if (!random.oneIn(3))
        text += " accuracy " +
                random.pick<Text>({"any<0.02, 0.01>", "relative<0.1, 0.01>",
                                   "rank<0.05, 0.01>"});
      text += " text promql \"" + fill(random.pick(quantileReaders)) + "\"\n";
    }
    return text;
  }

  Text fill(llvm::StringRef pattern) {
    auto [before, rest] = pattern.split('<');
    if (rest.empty())
      return before.str();
    auto [name, after] = rest.split('>');
    Text text = before.str() + fill(random.pick(chosen.at(name.str())));
    return text + fill(after);
  }

  Random random;
  std::map<Text, Options> chosen;
};
} // namespace

std::string makeSharingWorkload(uint64_t seed) {
  return Generator(seed).module();
}

} // namespace asap::test
