#include "tools/runtime/exec/Program.h"

namespace asap::runtime {

std::vector<Demand> Program::addNeeds(std::span<const Demand> ofQueries,
                                      Needs &needs) const {
  needs.promises.insert(promises.begin(), promises.end());
  needs.lookback = std::max(needs.lookback, lookback);
  std::vector<Demand> demands(operators.size());
  for (size_t i = 0; i < queries.size(); ++i)
    if (queries[i].root)
      demands[*queries[i].root].add(ofQueries[i]);
  for (size_t id = operators.size(); id-- > 0;) {
    const Operator &op = operators[id];
    if (demands[id].times.empty())
      continue;
    Demand below = op.pass ? op.pass(demands[id], needs) : demands[id];
    for (OperatorId input : op.inputs)
      demands[input].add(below);
  }
  return demands;
}

void Program::addNeeds(int64_t history, Needs &needs) const {
  std::vector<Demand> demands;
  demands.reserve(queries.size());
  for (const Query &query : queries) {
    TimeSet times = TimeSet::present(1, 0).extendedBack(query.range + history);
    demands.push_back({times, times, times});
  }
  addNeeds(demands, needs);
}

} // namespace asap::runtime
