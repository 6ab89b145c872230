// Reads a dashboard's keys as leniently as Grafana does. Their types have
// changed between its versions, and it ignores what it does not know.

#ifndef ASAP_TOOLS_INPUT_DASHBOARD_SAVED_H
#define ASAP_TOOLS_INPUT_DASHBOARD_SAVED_H

#include "tools/input/Field.h"

namespace asap::input {

/// Empty unless it is a single value.
inline llvm::StringRef textOf(const Field &field) {
  return field.is(Node::Kind::Scalar) ? llvm::StringRef(field.getNode().text)
                                      : llvm::StringRef();
}

inline bool isTrue(const Field &field) {
  return parseBool(textOf(field)).value_or(false);
}

/// `otherwise` unless it is a number from 1 to a million.
inline int64_t countOf(const Field &field, int64_t otherwise) {
  double number = parseBound(textOf(field)).value_or(0);
  return number >= 1 && number <= 1e6 ? int64_t(number) : otherwise;
}

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_DASHBOARD_SAVED_H
