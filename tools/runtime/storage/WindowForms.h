// The window summaries other than tumbling panes.

#ifndef ASAP_TOOLS_RUNTIME_STORAGE_WINDOWFORMS_H
#define ASAP_TOOLS_RUNTIME_STORAGE_WINDOWFORMS_H

#include "tools/runtime/storage/PaneLevel.h"

namespace asap::runtime {

std::unique_ptr<PaneLevel> makeLevel(PaneChain &chain, const LevelSpec &spec);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_STORAGE_WINDOWFORMS_H
