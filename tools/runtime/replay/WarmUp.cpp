#include "tools/runtime/replay/WarmUp.h"

#include <llvm/ADT/STLExtras.h>

namespace asap::runtime {

/// Each pass follows one more link of a chain of rules. Rules that read their
/// own output would go on for as many passes as the data is long.
constexpr int longestChain = 32;

/// The time from which a query reads the rule's output, or `never`.
static int64_t firstRead(const Query &rule, const Needs &needs) {
  int64_t first = never;
  for (const RuleOutput &output : rule.outputs)
    for (const ScanPtr &reader : output.readers)
      if (auto read = needs.scans.find(reader->key); read != needs.scans.end())
        first = std::min(first, read->second.allReads.earliestEver() + 1);
  return first;
}

/// How long an alert must have run for its state to be right, or `never` if no
/// length will do.
static int64_t memoryOf(const Query &rule) {
  // `ALERTS_FOR_STATE` tells when the alert began, however long ago.
  if (!rule.outputs[1].readers.empty())
    return never;
  // An alert that once fired can be kept firing by spells shorter than `for`.
  // Kept alerts also count towards the limit, which clears all of them.
  auto [pendingFor, keepFiringFor] =
      std::pair(rule.alert->pendingFor, rule.alert->keepFiringFor);
  if (keepFiringFor > 0 && (pendingFor > 0 || rule.limit > 0))
    return never;
  return std::max(pendingFor, keepFiringFor);
}

Reads warmUp(const Program &program, Agenda &agenda, const History &history,
             int64_t since, const std::set<size_t> &fullyWarmed) {
  std::vector<int64_t> warmUps(program.queries.size(), never);
  Reads reads;
  bool lengthened = true;
  for (int pass = 0; std::exchange(lengthened, false); ++pass) {
    agenda.setWarmUps(warmUps);
    reads = agenda.passDemand(program);
    for (auto [index, rule] : llvm::enumerate(program.queries)) {
      if (rule.outputs.empty() || !rule.every)
        continue;
      auto runFrom = [&](int64_t time) {
        return nextOnGrid(std::max(time, since), rule.every, rule.phase);
      };
      int64_t from = runFrom(
          std::max(firstRead(rule, reads.needs), history.takeoverOf(index)));
      if (!agenda.isWarmUp(from))
        from = agenda.firstRunOf(index);
      if (from == never)
        continue;
      if (int64_t memory = rule.alert ? memoryOf(rule) : 0)
        from = runFrom(memory == never || fullyWarmed.contains(index)
                           ? since
                           : from - memory - rule.every + 1);
      if (!agenda.isWarmUp(from) || from >= warmUps[index])
        continue;
      warmUps[index] = pass < longestChain ? from : runFrom(since);
      lengthened = true;
    }
  }
  return reads;
}

} // namespace asap::runtime
