#include "passes/target/sql/Stores.h"

#include "dialects/pre/Duration.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using llvm::formatv;

namespace asap {

static std::vector<StoredSource> groupStores(ModuleOp plan,
                                             const sql::Profile &profile) {
  llvm::MapVector<Attribute, StoredSource> sources;
  for (auto op : plan.getOps<MaterializeOp>()) {
    sql::Rollup own = sql::Rollup::of(finestPanesOf(op));
    StoredSource &source = sources[own.scan.getSourceAttr()];
    source.table = sql::sourceOf(own.scan);
    source.reads.add(op);
    auto rollup = llvm::find_if(source.rollups, [&](const sql::Rollup &other) {
      return other.canHold(own, profile);
    });
    if (rollup == source.rollups.end())
      rollup = source.rollups.insert(rollup, own);
    rollup->add(own, op);
  }
  auto grouped = llvm::make_second_range(sources);
  return {grouped.begin(), grouped.end()};
}

tl::expected<std::vector<StoredSource>, std::string>
nameStores(ModuleOp plan, sql::Environment &environment) {
  std::vector<StoredSource> sources = groupStores(plan, environment.profile);
  std::string definitions;
  for (const StoredSource &source : sources)
    for (const sql::Rollup &rollup : source.rollups)
      for (const sql::Rollup::Level &level : rollup.levels) {
        sql::Emitted select = sql::emitLevel(rollup, level, {}, environment);
        if (!select)
          return tl::unexpected(select.error());
        definitions += formatv("{0} {1};", *select, level.retention);
      }

  std::string prefix =
      formatv("asap_{0:x-8}", uint32_t(llvm::xxh3_64bits(definitions)));
  for (auto [index, source] : llvm::enumerate(sources))
    for (sql::Rollup &rollup : source.rollups) {
      environment.rollups.push_back(&rollup);
      rollup.plan = prefix;
      rollup.coverage = formatv("{0}_coverage{1}", prefix, index + 1);
      for (sql::Rollup::Level &level : rollup.levels)
        level.table = formatv("{0}_{1}_{2}", prefix, environment.rollups.size(),
                              formatDuration(level.width));
    }
  return sources;
}

} // namespace asap
