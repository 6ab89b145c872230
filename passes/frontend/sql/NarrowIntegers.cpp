#include "passes/frontend/sql/NarrowIntegers.h"

#include "llvm/ADT/StringSwitch.h"

namespace asap::sql {

const NarrowInteger *findNarrowInteger(llvm::StringRef word) {
  static constexpr NarrowInteger types[] = {
      {"tinyint", INT8_MIN, INT8_MAX},   {"smallint", INT16_MIN, INT16_MAX},
      {"integer", INT32_MIN, INT32_MAX}, {"utinyint", 0, UINT8_MAX},
      {"usmallint", 0, UINT16_MAX},      {"uinteger", 0, UINT32_MAX},
      {"ubigint", 0, UINT64_MAX}};
  llvm::StringRef name =
      llvm::StringSwitch<llvm::StringRef>(word)
          .Case("int1", "tinyint")
          .Cases({"int2", "int16", "short", "smallserial"}, "smallint")
          .Cases({"int", "int4", "int32", "signed", "serial"}, "integer")
          .Case("uint8", "utinyint")
          .Case("uint16", "usmallint")
          .Case("uint32", "uinteger")
          .Case("uint64", "ubigint")
          .Default(word);
  for (const NarrowInteger &type : types)
    if (type.name == name)
      return &type;
  return nullptr;
}

} // namespace asap::sql
