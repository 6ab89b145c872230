// Opens a table's file as Parquet.

#include "tools/runtime/tables/Quote.h"
#include "tools/runtime/tables/TableFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MemoryBuffer.h"

#include <re2/re2.h>

using namespace mlir;
using llvm::formatv;

namespace asap::tables {

/// How to declare a column that DuckDB describes as `type`.
static std::string declarationOf(StringRef type) {
  if (type.ends_with("]"))
    return "text";
  if (type.starts_with("TIMESTAMP"))
    return "timestamp";
  if (sql::findNarrowInteger(type.lower()))
    return type.lower();
  if (type == "HUGEINT")
    return "hugeint";
  if (type.ends_with("INT") || type.ends_with("INTEGER"))
    return "bigint";
  if (type == "DOUBLE")
    return "double precision";
  if (type.starts_with("DECIMAL") ||
      llvm::is_contained({"BOOLEAN", "FLOAT", "DATE", "INTERVAL", "UUID"},
                         type))
    return type.str();
  return "text";
}

/// What such a column holds, if `declarationOf` only approximates it as text.
static StringRef opaqueTypeOf(StringRef type) {
  if (declarationOf(type) != "text" || type == "VARCHAR" || type == R"("NULL")")
    return "";
  if (type.ends_with("]"))
    return "list";
  for (StringRef name : {"time", "json", "struct", "map"})
    if (type.starts_with_insensitive(name))
      return name;
  return "blob";
}

tl::expected<std::string, std::string>
TableFile::editFooter(const char *pattern, const std::string &replacement) {
  auto file = llvm::MemoryBuffer::getFile(onDisk, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return fail(path, "cannot read it: " + file.getError().message());
  // A file ends with its metadata, the length of that, and four magic bytes.
  StringRef bytes = (*file)->getBuffer();
  if (bytes.size() < 8)
    return quotePath(onDisk);
  std::string tail = bytes.take_back(8).str();
  bytes = bytes.drop_back(8);
  std::string footer =
      bytes.take_back(llvm::support::endian::read32le(tail.data())).str();
  bytes = bytes.drop_back(footer.size());
  if (RE2::GlobalReplace(&footer, RE2(pattern, RE2::Latin1), replacement) == 0)
    return quotePath(onDisk);
  llvm::support::endian::write32le(tail.data(), footer.size());
  return writeCopy(bytes + footer + tail).map(quotePath);
}

/// The digits finer than a microsecond in the 12 bytes of an INT96, which start
/// with the nanoseconds of the day, lowest byte first.
static std::string nanosecondsOf(const std::string &bytes) {
  auto digits = llvm::map_to_vector(llvm::reverse(llvm::seq(8)), [&](int i) {
    return formatv("hex({0})[{1}:{2}]", bytes, 2 * i + 1, 2 * i + 2).str();
  });
  return "(CAST('0x' || " + llvm::join(digits, " || ") + " AS UBIGINT) % 1000)";
}

Status TableFile::openParquet() {
  // DuckDB silently cuts nanoseconds from two kinds of timestamp, so their
  // types are edited, in Thrift's compact form. TIMESTAMP(isAdjustedToUTC =
  // true, unit = NANOS) loses its flag, since every time is in UTC here.
  auto file = editFooter(R"(\x8c\x11(\x1c\x3c\0\0\0))", "\x8c\x12\\1");
  // INT96 is read a second time, as FIXED_LEN_BYTE_ARRAY(12).
  auto asBytes =
      editFooter(R"(\x15\x06(?:\x25|\x15[\0-\x7f]\x15)([\0\x02]\x18))",
                 "\x15\x0e\x15\x18\x15\\1");
  if (!file || !asBytes)
    return tl::unexpected(file ? asBytes.error() : file.error());

  rows = "read_parquet(" + *file + ", hive_partitioning = false)";
  // DuckDB reads a wider decimal than its own as a double.
  auto described = query(formatv(
      "SELECT column_name, column_type, column_name IN (SELECT name FROM "
      "parquet_schema({0}) WHERE precision > 38), column_name IN (SELECT name "
      "FROM parquet_schema({0}) WHERE type = 'INT96') FROM (SELECT "
      "row_number() OVER () AS place, * FROM (DESCRIBE FROM {1})) ORDER BY "
      "place",
      *file, rows));
  if (!described)
    return tl::unexpected(described.error());
  SmallVector<std::string> aliases, nanoseconds;
  for (const Row &column : described->rows) {
    const std::string &type = column[1].text;
    std::string field = aliases.emplace_back(sql::storedColumn(columns.size()));
    // Writers often leave text unmarked.
    std::string text =
        type == "BLOB"
            ? formatv("coalesce(try(decode({0})), CAST({0} AS VARCHAR))", field)
                  .str()
            : "CAST(" + field + " AS VARCHAR)";
    Column &added = columns.emplace_back(
        Column{column[0].text, field, text, declarationOf(type)});
    added.opaque = opaqueTypeOf(type);
    if (type == "TIMESTAMP_NS") {
      added.isTooFine =
          formatv("isfinite({0}) AND epoch_ns({0}) % 1000 <> 0", field);
    } else if (type == "TIMESTAMP" && column[3].text == "true") {
      nanoseconds.push_back(
          formatv("{0} AS {1}_ns",
                  nanosecondsOf("#" + std::to_string(columns.size())), field));
      added.isTooFine = field + "_ns <> 0";
      added.text = formatv("if({1}, strftime({0}, '%Y-%m-%d %H:%M:%S.%f') || "
                           "printf('%03d', {0}_ns), {2})",
                           field, added.isTooFine, text);
    } else if (column[2].text == "true") {
      added.isTooWide = true;
      added.declaration = "decimal(38, 0)";
    }
  }
  rows += " AS t(" + llvm::join(aliases, ", ") + ")";
  if (!nanoseconds.empty())
    rows = formatv("(FROM {0} POSITIONAL JOIN (SELECT {1} FROM "
                   "read_parquet({2}, hive_partitioning = false)))",
                   rows, llvm::join(nanoseconds, ", "), *asBytes);
  return {};
}

} // namespace asap::tables
