// A subcommand of `asap`. To add one, derive from Command, define its `create`
// function, and give it a line in Commands.def.

#ifndef ASAP_TOOLS_ASAP_COMMAND_H
#define ASAP_TOOLS_ASAP_COMMAND_H

#include "tools/asap/Flags.h"

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/Twine.h"

#include <memory>

namespace asap {

class Command {
public:
  virtual ~Command() = default;

  /// Binds flags to the command's own members.
  virtual void addFlags(Flags &flags) = 0;
  /// Checks the flags against each other, once all are parsed.
  virtual Usage checkUsage() const { return {}; }
  /// Reports its own failure.
  virtual mlir::LogicalResult run() = 0;
};

#define ASAP_COMMAND(Id, name, operands, summary)                              \
  std::unique_ptr<Command> create##Id##Command();
#include "tools/asap/Commands.def"

/// Prints an error that has no place in a file, and fails.
mlir::LogicalResult reportFailure(const llvm::Twine &message);
/// The same for an error that already starts with its place.
mlir::LogicalResult reportPlaced(const llvm::Twine &line);

} // namespace asap

#endif // ASAP_TOOLS_ASAP_COMMAND_H
