// Decides which rules move from Prometheus to the server.
//
// The rules of a group run in order at one time, and a scrape cannot join in.
// So a rule may read a moved rule of its group only if it reads nothing but one
// scrape's results. Its values are then the same, up to an interval later. For
// any other reader, what it reads stays in Prometheus.

#ifndef ASAP_TOOLS_EXPORT_SERVE_SPLIT_H
#define ASAP_TOOLS_EXPORT_SERVE_SPLIT_H

#include "tools/export/prometheus/Inventory.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

namespace asap::serve {

struct Rule {
  pre::QueryOp query;
  /// The metrics that it reads, unless it may read any.
  llvm::StringSet<> reads;
  bool readsAny = false;
  /// Whether its value changes with the time at which it runs on the same data.
  bool readsTime = false;

  bool isCostly = false;
  /// Why it may not move, or empty.
  std::string obstacle;
  /// The steps from raw samples to its result: `S` for a scrape, and `P` for a
  /// run of its group in Prometheus. Empty if it is on time there.
  std::string route;
  /// Whether the server evaluates its expression.
  bool moves = false;
};

using Groups = llvm::MapVector<llvm::StringRef, std::vector<Rule>>;

/// Call before planning, which hides what a rule reads.
Groups listRules(mlir::ModuleOp lowered,
                 const prometheus::Inventory &inventory);

/// Sets `moves` and `route`, given which rules are costly and which have an
/// obstacle. It may find more obstacles.
void split(std::vector<Rule> &group);

} // namespace asap::serve

#endif // ASAP_TOOLS_EXPORT_SERVE_SPLIT_H
