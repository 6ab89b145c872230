#include "tools/asap/Output.h"

#include "tools/support/Files.h"

using namespace llvm;

namespace asap {

void Output::addFlag(Flags &flags) {
  flags.addText("-o", "FILE", "Write to FILE instead of standard output", path);
}

LogicalResult Output::write(StringRef text) const {
  return stream([&](raw_ostream &os) {
    os << text;
    return success();
  });
}

LogicalResult Output::stream(Writer writer) const {
  if (path == "-")
    return writer(outs());
  LogicalResult status = success();
  std::error_code error = writeFile(path, [&](raw_ostream &os) {
    status = writer(os);
    return succeeded(status);
  });
  if (error && succeeded(status))
    return reportFailure("cannot write '" + path + "': " + error.message());
  return status;
}

} // namespace asap
