#include "tools/runtime/exec/Summaries.h"

#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/exec/Items.h"
#include "tools/runtime/exec/OddHistograms.h"
#include "tools/runtime/exec/OddRanking.h"
#include "tools/runtime/storage/StateKeys.h"
#include <llvm/ADT/STLExtras.h>
#include <numeric>

namespace asap::runtime {

Compute<States> summarizeWindows(Context &context, MatrixNode &input,
                                 std::shared_ptr<Kernel> kernel) {
  return [&room = context.room, &input,
          kernel = std::move(kernel)](const Moment &at) {
    Shared<Matrix> windows = input.at(at);
    size_t rows = windows->labels.size();
    StateArray states(kernel, rows);
    std::vector<AsapRun> runs;
    for (size_t row = 0; row < rows; ++row) {
      Samples samples = windows->read(row, room);
      runs.push_back(
          {row, samples.size(), samples.times.data(), samples.values.data()});
      if (room.backs(samples) || row + 1 == rows) {
        check(states.update(runs));
        runs.clear();
      }
    }
    return share(States{windows->start, windows->end, true, windows->labels,
                        std::move(states)});
  };
}

Compute<States> summarizeGroups(Context &context, VectorNode &input,
                                const Grouping &grouping,
                                std::shared_ptr<Kernel> kernel) {
  return [&context, &input, kernel = std::move(kernel),
          toGroups = mapToGroups(context, grouping)](const Moment &at) mutable {
    Shared<Vector> rows = input.at(at);
    Groups groups(context.labels, toGroups(rows->labels));
    std::vector<int64_t> times(rows->size(), at.time);
    std::vector<AsapRun> runs;
    std::vector<OddWeight> histograms;
    for (size_t row = 0; row < rows->size(); ++row) {
      if (rows->isHistogram(row)) {
        histograms.push_back({groups.labels[groups.ofRow[row]],
                              LabelTable::empty, histogramMarker(),
                              rows->histograms[row]});
        continue;
      }
      if (runs.empty() || runs.back().slot != groups.ofRow[row] ||
          rows->isHistogram(row - 1))
        runs.push_back({groups.ofRow[row], 0, &times[row], &rows->values[row]});
      ++runs.back().count;
    }
    StateArray states(kernel, groups.labels.size());
    check(states.update(runs));
    return share(States{at.time - 1, at.time, false, std::move(groups.labels),
                        std::move(states), std::move(histograms)});
  };
}

Compute<States> mergeStates(Context &context, std::vector<StatesNode *> inputs,
                            std::shared_ptr<Kernel> kernel) {
  // The label sets of all the inputs, as they came and sorted as a scan's are.
  struct Union {
    LabelColumn given, sorted;
  };
  return [&table = context.labels, inputs = std::move(inputs),
          kernel = std::move(kernel),
          last = PerGeneration<Union>()](const Moment &at) mutable {
    std::vector<Shared<States>> parts;
    parts.reserve(inputs.size());
    for (StatesNode *input : inputs) {
      Shared<States> part = input->at(at);
      parts.insert(
          std::ranges::upper_bound(parts, part->start, {}, &States::start),
          part);
    }
    LabelColumn given;
    for (const Shared<States> &part : parts)
      llvm::append_range(given, part->labels);
    Union &all = last.get(table);
    if (all.given != given) {
      all = {given, Groups(table, given).labels};
      std::ranges::sort(all.sorted, [&](LabelId a, LabelId b) {
        return table[a] < table[b];
      });
    }

    States result{parts[0]->start, parts[0]->end, parts[0]->perSeries,
                  all.sorted, StateArray(kernel, all.sorted.size())};
    LabelIndex &slots = table.scratchIndex();
    for (uint32_t slot = 0; slot < all.sorted.size(); ++slot)
      slots.insert(all.sorted[slot], slot);
    for (const Shared<States> &part : parts) {
      std::vector<size_t> to(part->labels.size()), from(to.size());
      std::iota(from.begin(), from.end(), 0);
      for (size_t slot : from)
        to[slot] = slots.find(part->labels[slot]);
      check(result.states.merge(part->states, to, from));
      llvm::append_range(result.oddWeights, part->oddWeights);
      result.end = std::max(result.end, part->end);
    }
    return share(std::move(result));
  };
}

static std::vector<size_t> firstSlots(size_t count) {
  std::vector<size_t> slots(count);
  std::iota(slots.begin(), slots.end(), 0);
  return slots;
}

Compute<States> rollUpStates(Context &context, StatesNode &input,
                             const Grouping &grouping,
                             std::shared_ptr<Kernel> kernel) {
  return [&context, &input, kernel = std::move(kernel),
          toGroups = mapToGroups(context, grouping)](const Moment &at) mutable {
    Shared<States> finer = input.at(at);
    Groups groups(context.labels, toGroups(finer->labels));
    std::vector<size_t> to(groups.ofRow.begin(), groups.ofRow.end());
    StateArray states(kernel, groups.labels.size());
    check(states.merge(finer->states, to, firstSlots(to.size())));
    std::vector<OddWeight> odd = finer->oddWeights;
    for (OddWeight &one : odd)
      one.group = toGroups({one.group})[0];
    return share(States{finer->start, finer->end, false,
                        std::move(groups.labels), std::move(states),
                        std::move(odd)});
  };
}

Compute<States> subtractStates(Context &context, StatesNode &lhs,
                               StatesNode &rhs,
                               std::shared_ptr<Kernel> kernel) {
  return [&table = context.labels, &lhs, &rhs,
          kernel = std::move(kernel)](const Moment &at) {
    Shared<States> whole = lhs.at(at), part = rhs.at(at);
    StateArray states(kernel, whole->labels.size());
    check(states.merge(whole->states));
    LabelIndex &slots = table.scratchIndex();
    for (uint32_t slot = 0; slot < whole->labels.size(); ++slot)
      slots.insert(whole->labels[slot], slot);
    // A state that only the right has is empty, since the left has its rows.
    std::vector<size_t> to, from;
    for (size_t slot = 0; slot < part->labels.size(); ++slot)
      if (size_t found = slots.find(part->labels[slot]);
          found < states.size()) {
        to.push_back(found);
        from.push_back(slot);
      }
    check(states.subtract(part->states, to, from));
    std::vector<OddWeight> odd = whole->oddWeights;
    for (const OddWeight &taken : part->oddWeights)
      if (auto found = llvm::find(odd, taken); found != odd.end())
        odd.erase(found);
    return share(States{whole->start, whole->end, whole->perSeries,
                        whole->labels, std::move(states), std::move(odd)});
  };
}

Compute<Vector> readStates(Context &context, StatesNode &input,
                           std::string statistic, std::vector<double> arguments,
                           bool keepsName) {
  return [&context, &input, statistic = std::move(statistic),
          arguments = std::move(arguments), keepsName,
          dropName = mapLabels(context.labels, withoutName),
          estimates = Estimates()](const Moment &at) mutable {
    Shared<States> rows = input.at(at);
    if (!rows->oddWeights.empty() && statistic == "topk")
      return share(rankWithOddWeights(context.labels, *rows, arguments[0]));
    check(rows->states.estimate({statistic,
                                 arguments,
                                 {rows->start, rows->end, 0, 1},
                                 AsapLanguagePromQL,
                                 at.time,
                                 {},
                                 context.semantics.cutsGapAtZeroFirst()
                                     ? AsapExtrapolationZeroFirst
                                     : AsapExtrapolationCurrent},
                                estimates));
    const LabelColumn &labels =
        rows->perSeries && !keepsName ? dropName(rows->labels) : rows->labels;
    Vector result{{}, estimates.values};
    result.labels.reserve(result.values.size());
    for (size_t slot : estimates.positions)
      result.labels.push_back(labels[slot]);
    addItemLabels(context.labels, estimates, result.labels);
    if (!rows->oddWeights.empty())
      result = withHistograms(result, *rows, statistic, context.semantics);
    context.labels.requireDistinct(result.labels);
    return share(std::move(result));
  };
}

} // namespace asap::runtime
