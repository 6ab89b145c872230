#include "tools/runtime/storage/Stores.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace asap::runtime {

ScanSpec::ScanSpec(std::optional<std::string> name,
                   std::vector<std::string> conditions, LabelTest conjunction)
    : metric(std::move(name)), terms(std::move(conditions)),
      test(std::move(conjunction)) {
  std::ranges::sort(terms);
  llvm::raw_string_ostream out(key);
  llvm::printEscapedString(metric.value_or(""), out);
  for (const std::string &term : terms)
    out << '\n' << term;
}

bool ScanSpec::includes(const ScanSpec &narrower) const {
  return metric == narrower.metric &&
         std::ranges::includes(narrower.terms, terms);
}

void LevelSpec::store(std::optional<int64_t> keptFor, bool onDisk) {
  if (!std::exchange(stored, true) || !keptFor)
    retention = keptFor;
  else if (retention)
    retention = std::max(*retention, *keptFor);
  usesDisk |= onDisk;
  if (!onDisk)
    inMemoryFor = std::max(inMemoryFor, keptFor.value_or(never));
}

void ChainSpec::finish() {
  key = llvm::formatv("{0}\n\n{1}\n{2} {3}", scan->key, computes, int(filling),
                      countsSamples);
  for (const LevelSpec &level : levels)
    key +=
        llvm::formatv("\n{0} {1} {2} {3} {4} {5} {6} {7} {8}", int(level.form),
                      level.finer.value_or(0), level.width, level.length,
                      level.perSize, level.stored, level.retention.value_or(-1),
                      level.usesDisk, level.inMemoryFor);
}

Needs::OfScan &Needs::of(const ScanPtr &scan) {
  return scans.try_emplace(scan->key, OfScan{scan}).first->second;
}

Needs::OfChain &Needs::of(const ChainPtr &chain) {
  of(chain->scan);
  OfChain &entry = chains.try_emplace(chain->key, OfChain{chain}).first->second;
  entry.reads.resize(chain->levels.size());
  return entry;
}

} // namespace asap::runtime
