// Reads the `sources` of a workload file.

#ifndef ASAP_TOOLS_INPUT_SOURCES_H
#define ASAP_TOOLS_INPUT_SOURCES_H

#include "tools/input/Builder.h"

namespace asap::input {

/// Declares the tables that a workload file gives `columns`.
void declareTables(const Field &document, Builder &builder);

/// Reads the facts, once every input's tables are declared.
void readSources(const Field &sources, Builder &builder);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_SOURCES_H
