// Where a command's result goes: standard output, or the file after `-o`.

#ifndef ASAP_TOOLS_ASAP_OUTPUT_H
#define ASAP_TOOLS_ASAP_OUTPUT_H

#include "tools/asap/Command.h"

namespace asap {

class Output {
public:
  explicit Output(std::string path = "-") : path(std::move(path)) {}

  void addFlag(Flags &flags);

  /// A file is replaced whole or not at all. Reports its own failure.
  mlir::LogicalResult write(llvm::StringRef text) const;

  /// The same for a result too long to hold, which `writer` makes as it goes.
  /// If that fails, a file stays as it was.
  using Writer = llvm::function_ref<mlir::LogicalResult(llvm::raw_ostream &)>;
  mlir::LogicalResult stream(Writer writer) const;

private:
  std::string path;
};

} // namespace asap

#endif // ASAP_TOOLS_ASAP_OUTPUT_H
