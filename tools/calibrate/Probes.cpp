#include "tools/calibrate/Probes.h"

#include "llvm/Support/FormatVariadic.h"

namespace asap::calibrate {

std::vector<std::string> probeWorkloads() {
  std::vector<std::string> all;
  auto promql = [&](int series, const char *interval, const char *text,
                    const char *target = "") {
    all.push_back(
        llvm::formatv("pre.source @m type counter series {0} interval {1} "
                      "distinct [job = 5]\n"
                      "pre.source @g type gauge series {0} interval {1} "
                      "distinct [job = 5] range [value = [0.1, 1000.0]]\n"
                      "pre.query @q every 1m {2} text promql \"{3}\"\n",
                      series, interval, target, text));
  };
  auto sql = [&](int rate, int minutes, const char *measures,
                 const char *target = "", int keys = 10,
                 const char *condition = "") {
    all.push_back(llvm::formatv(
        "pre.source @t table !pre.schema<relation (ts: timestamp, k: text, id: "
        "i64, v: f64) time ts> "
        "rows_per_second {0}.0 distinct [k = {4}, id = 50000] range [v = [0.1, "
        "1000.0]]\n"
        "pre.query @q every 1m {1} text sql \"SELECT k, {2} FROM t "
        "WHERE ts >= now() - INTERVAL '{3} minutes'{5} GROUP BY k\"\n",
        rate, target, measures, minutes, keys, condition));
  };
  constexpr const char *relative = "accuracy relative<0.02, 0.01>",
                       *rank = "accuracy rank<0.02, 0.01>";

  promql(5, "15s", "sum(g) / count(g) * 2 + max(g)");
  promql(3000, "15s", "sum by (job) (g)");
  promql(3000, "30s", "sum(g * 2 / g > 1)");
  promql(3000, "15s", "quantile by (job) (0.8, g)");
  promql(3000, "15s", "sum by (job) (rate(m[3m]))");
  promql(1500, "15s", "sum(rate(m[20m]))");
  promql(500, "15s", "sum(increase(m[4h]))");
  promql(300, "15s", "sum(rate(m[18h]))");
  promql(500, "10s", "max(sum_over_time(g[2h]))");
  promql(300, "5s", "max(avg_over_time(g[90m]))");
  promql(300, "15s", "max(max_over_time(g[8h]))");
  promql(30, "500ms", "quantile_over_time(0.8, g[20m])", relative);
  promql(30, "500ms", "quantile_over_time(0.8, g[45m])", rank);

  sql(5, 10, "count(*)");
  sql(300, 30, "sum(v)");
  sql(150, 45, "count(*), min(v)");
  sql(300, 30, "max(v)", "", 1000);
  sql(150, 30, "approx_percentile_cont(v, 0.8)", relative);
  sql(150, 45, "approx_percentile_cont(v, 0.8)", rank);
  sql(150, 30, "count(DISTINCT id)", relative);
  sql(300, 15, "count(DISTINCT id)", relative, 30);
  sql(250, 40, "count(DISTINCT id)", relative, 40);
  sql(250, 30, "count(DISTINCT id)", relative, 1);
  sql(100, 90, "count(*), avg(v)");
  sql(1000, 10, "min(v)");
  // Only this tells scanning a row from taking it in.
  sql(1000, 10, "sum(v)", "", 10, " AND id = 7");
  return all;
}

} // namespace asap::calibrate
