#include "rules/engine/Natives.h"

#include "rules/natives/Define.h"

using namespace mlir;

namespace asap {

static ArrayRef<Native> natives() {
  static const std::vector<Native> table = [] {
    std::vector<Native> all;
    for (auto topic : {
             basicNatives,    columnNatives,     conditionNatives,
             countNatives,    frequencyNatives,  rankingNatives,
             trailingNatives, measureNatives,    itemNatives,
             lookupNatives,   partNatives,       donorNatives,
             unionNatives,    populationNatives, sharingNatives,
             windowNatives,   windowFormNatives, boundaryNatives,
             storeNatives,    tablePaneNatives,  joinNatives,
             keyNatives,      regroupingNatives, latestRowNatives,
             momentNatives,
         })
      llvm::append_range(all, topic());
    return all;
  }();
  return table;
}

const Native *findNative(StringRef name) {
  const Native *found = llvm::find_if(
      natives(), [&](const Native &native) { return native.name == name; });
  return found == natives().end() ? nullptr : found;
}

void registerNatives(PDLPatternModule &patterns) {
  for (const Native &native : natives()) {
    if (native.kind == Native::Constraint)
      patterns.registerConstraintFunction(native.name, native.function);
    else
      patterns.registerRewriteFunction(native.name, native.function);
  }
}

} // namespace asap
