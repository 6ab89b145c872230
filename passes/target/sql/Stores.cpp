#include "passes/target/sql/Stores.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/pre/Duration.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using llvm::formatv;

namespace asap {

/// The coarsest of `earlier` that has all that `level` needs.
static MaterializeOp findFiner(const StoredLevel &level,
                               ArrayRef<StoredLevel> earlier) {
  for (const StoredLevel &other : llvm::reverse(earlier))
    if (finestPanesOf(other.op->getResult(0)) ==
            finestPanesOf(level.op->getResult(0)) &&
        level.width() % other.width() == 0 &&
        other.retention() >= level.retention())
      return other.op;
  return nullptr;
}

tl::expected<std::vector<StoredSource>, std::string>
nameStores(ModuleOp plan, sql::Environment &environment) {
  llvm::MapVector<Attribute, StoredSource> sources;
  std::string definitions;
  for (auto op : plan.getOps<MaterializeOp>()) {
    pre::ScanOp scan = scanOf(finestPanesOf(op));
    StoredSource &source = sources[scan.getSourceAttr()];
    source.table = sql::sourceOf(scan);
    source.reads.add(op);
    source.levels.push_back({op});
    sql::Emitted definition = sql::emitLevel(op, {}, environment);
    if (!definition)
      return tl::unexpected(definition.error());
    definitions +=
        formatv("{0} {1};", *definition, source.levels.back().retention());
  }

  std::string prefix =
      formatv("asap_{0:x-8}", uint32_t(llvm::xxh3_64bits(definitions)));
  llvm::MapVector<PanesOp, size_t> chains;
  std::vector<StoredSource> named;
  for (StoredSource &source : llvm::make_second_range(sources)) {
    source.coverage = formatv("{0}_coverage{1}", prefix, named.size() + 1);
    auto placeOf = [&](const StoredLevel &level) {
      return std::pair(chains.at(finestPanesOf(level.op->getResult(0))),
                       level.width());
    };
    for (StoredLevel &level : source.levels)
      chains.try_emplace(finestPanesOf(level.op), chains.size() + 1);
    llvm::sort(source.levels,
               [&](auto &a, auto &b) { return placeOf(a) < placeOf(b); });
    for (auto [index, level] : llvm::enumerate(source.levels)) {
      level.finer = findFiner(level, ArrayRef(source.levels).take_front(index));
      level.table = formatv("{0}_{1}_{2}", prefix, placeOf(level).first,
                            formatDuration(level.width()));
      // A plan may store the same panes twice.
      while (llvm::any_of(ArrayRef(source.levels).take_front(index),
                          [&, &level = level](const StoredLevel &other) {
                            return other.table == level.table;
                          }))
        level.table += 'x';
      environment.stored[level.op] = {level.table};
      environment.coverage[level.op] = source.coverage;
    }
    named.push_back(std::move(source));
  }
  return named;
}

} // namespace asap
