#include "tools/runtime/exec/Populations.h"

#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/exec/Ranking.h"
#include "tools/runtime/math/Quantiles.h"

namespace asap::runtime {

Compute<Population> orderGroups(Context &context, VectorNode &input,
                                const Grouping &grouping, size_t ordered) {
  return [&context, &input, ordered,
          toGroups = mapToGroups(context, grouping)](const Moment &at) mutable {
    Shared<Vector> rows = input.at(at);
    Groups groups(context.labels, toGroups(rows->labels));
    std::vector<std::vector<uint32_t>> members(groups.labels.size());
    for (uint32_t row = 0; row < rows->size(); ++row)
      if (!rows->isHistogram(row))
        members[groups.ofRow[row]].push_back(row);
    auto before = [&](uint32_t a, uint32_t b) {
      return ranksBefore(*rows, a, b, Pick::Greatest, context.labels);
    };
    for (std::vector<uint32_t> &group : members) {
      if (ordered < group.size())
        std::ranges::partial_sort(group, group.begin() + ordered, before);
      else
        std::ranges::sort(group, before);
    }
    return share(
        Population{rows, std::move(groups.labels), std::move(members)});
  };
}

Compute<Vector> greatestOf(PopulationNode &population, size_t count) {
  return [&population, count](const Moment &at) {
    Shared<Population> all = population.at(at);
    Vector result;
    for (const std::vector<uint32_t> &group : all->members)
      for (size_t i = 0; i < std::min(count, group.size()); ++i)
        result.addRow(*all->rows, group[i]);
    return share(std::move(result));
  };
}

Compute<Vector> quantileOf(PopulationNode &population, double q) {
  return [&population, q](const Moment &at) {
    Shared<Population> all = population.at(at);
    Vector result;
    for (size_t place = 0; place < all->groups.size(); ++place) {
      const std::vector<uint32_t> &group = all->members[place];
      if (group.empty())
        continue;
      size_t last = group.size() - 1;
      double rank = std::clamp(q, 0.0, 1.0) * double(last);
      auto below = size_t(rank);
      double nearest[] = {
          all->rows->values[group[last - below]],
          all->rows->values[group[last - std::min(below + 1, last)]]};
      result.add(all->groups[place],
                 quantile(q < 0 || q > 1 ? q : rank - double(below), nearest));
    }
    return share(std::move(result));
  };
}

Compute<Vector> rowsOf(PopulationNode &population) {
  return [&population](const Moment &at) { return population.at(at)->rows; };
}

} // namespace asap::runtime
