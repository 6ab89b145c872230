#include "tools/runtime/exec/Slice.h"

#include "tools/runtime/storage/StateKeys.h"
#include <numeric>

namespace asap::runtime {

Compute<States> sliceStates(Context &context, StatesNode &input, LabelTest test,
                            std::shared_ptr<Kernel> kernel) {
  return [&input, kernel = std::move(kernel),
          passes = LabelMemo<char>(context.labels, std::move(test))](
             const Moment &at) mutable {
    Shared<States> all = input.at(at);
    const std::vector<char> &kept = passes(all->labels);
    LabelColumn labels;
    std::vector<size_t> from;
    for (size_t slot = 0; slot < kept.size(); ++slot)
      if (kept[slot]) {
        labels.push_back(all->labels[slot]);
        from.push_back(slot);
      }
    std::vector<size_t> to(from.size());
    std::iota(to.begin(), to.end(), 0);
    StateArray states(kernel, to.size());
    check(states.merge(all->states, to, from));
    std::vector<OddWeight> odd = all->oddWeights;
    std::erase_if(
        odd, [&](const OddWeight &one) { return !passes({one.group})[0]; });
    return share(States{all->start, all->end, all->perSeries, std::move(labels),
                        std::move(states), std::move(odd)});
  };
}

} // namespace asap::runtime
