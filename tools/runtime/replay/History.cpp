#include "tools/runtime/replay/History.h"

#include <llvm/ADT/STLExtras.h>

namespace asap::runtime {

History::History(const std::vector<Query> &queries, const SampleSource &source,
                 int64_t start)
    : start(start), byRule(queries.size()), takeovers(queries.size(), -never) {
  std::multimap<std::string_view, std::pair<size_t, const LabelSet *>> outputs;
  for (auto [rule, query] : llvm::enumerate(queries))
    for (const RuleOutput &output : query.outputs)
      outputs.insert(
          {labelValue(output.labels, metricNameLabel), {rule, &output.labels}});

  std::unique_ptr<SampleCursor> cursor = source.replay();
  for (auto [index, labels] : llvm::enumerate(source.series())) {
    std::vector<size_t> rules;
    for (const auto &[name, output] : llvm::make_range(
             outputs.equal_range(labelValue(labels, metricNameLabel))))
      if (std::ranges::includes(labels, *output.second))
        rules.push_back(output.first);
    if (rules.empty())
      continue;
    std::span<const int64_t> times = cursor->pull(index, start - 1).times;
    const Series &series =
        held[index] = {&labels, times.empty() ? -never : times.back(), rules};
    if (times.empty())
      continue;
    for (size_t rule : rules) {
      byRule[rule].push_back(&series);
      takeovers[rule] =
          std::max(takeovers[rule],
                   std::min(start, series.lastTime + queries[rule].every));
    }
  }
}

} // namespace asap::runtime
