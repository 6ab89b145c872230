// The data behind the HTML report's query explorer, which Page.js draws.

#ifndef ASAP_TOOLS_REPORT_EXPLORER_H
#define ASAP_TOOLS_REPORT_EXPLORER_H

#include "tools/report/Overview.h"

#include "llvm/Support/JSON.h"
#include <tl/expected.hpp>

namespace asap {

/// The explorer's queries in its order: costliest first, and rejected last.
std::vector<pre::QueryOp> explorerOrder(const Overview &overview);

/// Fails if Graphviz does.
tl::expected<llvm::json::Value, std::string>
explorerData(mlir::ModuleOp plan, const Overview &overview);

} // namespace asap

#endif // ASAP_TOOLS_REPORT_EXPLORER_H
