#include "tools/asap/Output.h"

#include "tools/support/Files.h"

using namespace llvm;

namespace asap {

void Output::addFlag(Flags &flags) {
  flags.addText("-o", "FILE", "Write to FILE instead of standard output", path);
}

ExitStatus Output::write(StringRef text) const {
  return stream([&](raw_ostream &os) {
    os << text;
    return ExitStatus::Success;
  });
}

ExitStatus Output::stream(Writer writer) const {
  if (path == "-")
    return writer(outs());
  ExitStatus status = ExitStatus::Success;
  std::error_code error = writeFile(path, [&](raw_ostream &os) {
    status = writer(os);
    return status == ExitStatus::Success;
  });
  if (error && status == ExitStatus::Success)
    return reportFailure("cannot write '" + path + "': " + error.message());
  return status;
}

} // namespace asap
