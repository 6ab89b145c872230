#include "tools/check/AlertStates.h"

#include "dialects/support/Number.h"
#include "dialects/support/Time.h"
#include "tools/runtime/data/SeriesText.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/ScopedPrinter.h>

namespace asap::runtime {

static LabelSet rounded(LabelSet labels) {
  for (auto &[name, text] : labels)
    if (std::optional<double> number = parseDouble(text);
        number && text.find('.') != std::string::npos)
      text = llvm::to_string(llvm::format("%.9g", *number));
  return labels;
}

std::map<LabelSet, std::vector<double>>
alertStatesOf(std::span<const Evaluation *const> evaluations) {
  std::map<LabelSet, std::vector<double>> states;
  for (size_t i = 0; i < evaluations.size(); ++i)
    if (evaluations[i]->alerts)
      for (const Evaluation::Alert &alert : *evaluations[i]->alerts)
        states.try_emplace(rounded(*alert.labels), evaluations.size())
            .first->second[i] = alert.isFiring ? 2 : 1;
  return states;
}

Comparison compareAlerts(const Evaluation &result,
                         const Evaluation &reference) {
  static constexpr const char *names[] = {"inactive", "pending", "firing"};
  Comparison total;
  for (const auto &[labels, states] :
       alertStatesOf(std::array{&result, &reference}))
    if (states[0] != states[1])
      total += Comparison::mismatch("the alert " + formatSeries(labels) +
                                    " at " + formatUnixSeconds(reference.time) +
                                    ": expected " + names[int(states[1])] +
                                    ", found " + names[int(states[0])]);
  return total;
}

} // namespace asap::runtime
