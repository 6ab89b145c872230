// Why a query is refused, and where in its text.

#ifndef ASAP_PASSES_FRONTEND_PROMQL_ERROR_H
#define ASAP_PASSES_FRONTEND_PROMQL_ERROR_H

#include "dialects/support/Text.h"

namespace asap::promql {

struct Error {
  /// A byte offset.
  size_t position;
  std::string message;
};

} // namespace asap::promql

#endif // ASAP_PASSES_FRONTEND_PROMQL_ERROR_H
