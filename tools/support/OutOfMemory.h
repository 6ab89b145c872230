// Ends a tool in good order when memory runs out.

#ifndef ASAP_TOOLS_SUPPORT_OUTOFMEMORY_H
#define ASAP_TOOLS_SUPPORT_OUTOFMEMORY_H

namespace asap {

/// From now on, an allocation that fails removes any file that is half written,
/// prints an error that starts with `tool`, and exits with status 1. It cannot
/// throw instead, because MLIR's frames do not unwind.
void exitWhenOutOfMemory(const char *tool);

} // namespace asap

#endif // ASAP_TOOLS_SUPPORT_OUTOFMEMORY_H
