// Cuts the plan of one query into pieces, for the conditions of a request.

#ifndef ASAP_TOOLS_SERVER_STATE_CUTTING_H
#define ASAP_TOOLS_SERVER_STATE_CUTTING_H

#include "mlir/IR/BuiltinOps.h"
#include "tools/server/state/Matching.h"
#include "tools/server/state/Piece.h"

namespace asap::server {

struct Placement {
  /// The conditions of the scans that are asked upstream, and of the others.
  Binding asked, followed;
  /// For each of the others, the place of the feed that holds its series.
  llvm::DenseMap<Binding::key_type, size_t> feeds;
  /// The whole query, in the client's words.
  std::string text;
};

/// `planned` is a query's result in a finished plan. Null if a part of it
/// cannot be spelled or compiled.
PiecePtr cutIntoPieces(mlir::Value planned, const Placement &placement);

/// An empty module with the deployment of `like`.
mlir::OwningOpRef<mlir::ModuleOp> emptyModuleLike(mlir::ModuleOp like);
/// Adds a query with no schedule to the end of `module`.
pre::QueryOp addQuery(mlir::ModuleOp module);

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_CUTTING_H
