// The values of Go's templates, and the functions that Go and Prometheus give
// them.

#ifndef ASAP_TOOLS_RUNTIME_TEMPLATES_FUNCTIONS_H
#define ASAP_TOOLS_RUNTIME_TEMPLATES_FUNCTIONS_H

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <stdexcept>
#include <variant>

namespace asap::runtime::templates {

/// A template fails in Prometheus, or uses something that is not supported.
struct TemplateError : std::runtime_error {
  using runtime_error::runtime_error;
};

using Map = std::map<std::string, std::string>;
/// What the dot is at the start, with the fields `Labels` and `Value`.
struct AlertData {};
using Value =
    std::variant<AlertData, bool, int64_t, double, std::string, const Map *>;

/// Whether it is anything but false, 0 or empty.
bool isTrue(const Value &value);
/// What an action inserts.
std::string print(const Value &value);

bool isFunction(llvm::StringRef name);
/// `name` is any function but `and` and `or`, which may skip an argument.
Value call(llvm::StringRef name, llvm::ArrayRef<Value> arguments);

} // namespace asap::runtime::templates

#endif // ASAP_TOOLS_RUNTIME_TEMPLATES_FUNCTIONS_H
