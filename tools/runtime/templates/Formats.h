// Numbers as a template's `printf` and `humanize` functions write them.

#ifndef ASAP_TOOLS_RUNTIME_TEMPLATES_FORMATS_H
#define ASAP_TOOLS_RUNTIME_TEMPLATES_FORMATS_H

#include "tools/runtime/templates/Functions.h"

namespace asap::runtime::templates {

std::string formatAsPrintf(llvm::StringRef format,
                           llvm::ArrayRef<Value> arguments);

std::string humanize(double value);
std::string humanize1024(double value);
std::string humanizePercentage(double ratio);
std::string humanizeDuration(double seconds);
std::string humanizeTimestamp(double seconds);

} // namespace asap::runtime::templates

#endif // ASAP_TOOLS_RUNTIME_TEMPLATES_FORMATS_H
