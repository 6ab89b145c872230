// `asap import`: prints a workload as pre-ASAP IR.

#include "tools/asap/Output.h"
#include "tools/asap/Session.h"

namespace asap {
namespace {
class ImportCommand : public Command {
public:
  void addFlags(Flags &flags) override {
    output.addFlag(flags);
    session.addFlags(flags);
  }

  Usage checkUsage() const override { return session.checkUsage(); }

  mlir::LogicalResult run() override {
    if (failed(session.load()) || failed(output.write(session.printModule())))
      return mlir::failure();
    return session.finish();
  }

private:
  Session session;
  Output output;
};
} // namespace

std::unique_ptr<Command> createImportCommand() {
  return std::make_unique<ImportCommand>();
}

} // namespace asap
