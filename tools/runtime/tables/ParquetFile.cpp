// Opens a table's file as Parquet.

#include "tools/runtime/tables/Quote.h"
#include "tools/runtime/tables/TableFile.h"
#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"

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

/// DuckDB cuts nanoseconds from a column that is marked as UTC while it reads
/// it, and keeps those of any other. Every time is in UTC here, so a file with
/// such a column is read from a copy that lacks the mark. Gives the copy's
/// path, or an empty one if none is needed.
static llvm::ErrorOr<std::string> copyWithoutUtcMarks(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return file.getError();
  // A file ends with its metadata, the length of that, and four magic bytes.
  StringRef bytes = (*file)->getBuffer();
  if (bytes.size() < 8)
    return "";
  std::string footer =
      bytes
          .take_back(size_t{8} +
                     llvm::support::endian::read32le(bytes.end() - 8))
          .str();
  // TIMESTAMP(isAdjustedToUTC = true, unit = NANOS) in Thrift's compact form.
  // Its second byte is the flag.
  constexpr std::string_view marked("\x8c\x11\x1c\x3c\0\0\0", 7);
  size_t at = footer.find(marked);
  if (at == std::string::npos)
    return "";
  for (; at != std::string::npos; at = footer.find(marked, at))
    footer[at + 1] = '\x12';

  SmallString<128> copy;
  llvm::sys::fs::createUniquePath("asap-%%%%%%%%%%%%.parquet", copy,
                                  /*MakeAbsolute=*/true);
  if (std::error_code error = writeFile(copy.c_str(), [&](raw_ostream &os) {
        os << bytes.drop_back(footer.size()) << footer;
        return true;
      }))
    return error;
  return copy.c_str();
}

Status TableFile::openParquet(std::string file) {
  llvm::ErrorOr<std::string> unmarked = copyWithoutUtcMarks(path);
  if (!unmarked)
    return fail(path, "cannot read it, or copy it to TMPDIR: " +
                          unmarked.getError().message());
  if (!unmarked->empty()) {
    copy = std::make_shared<llvm::FileRemover>(*unmarked);
    llvm::sys::RemoveFileOnSignal(*unmarked);
    file = quotePath(*unmarked);
  }

  rows = "read_parquet(" + file + ", hive_partitioning = false)";
  // DuckDB reads a wider decimal than its own as a double.
  auto described = query(formatv(
      "SELECT column_name, column_type, column_name IN (SELECT name FROM "
      "parquet_schema({0}) WHERE precision > 38) FROM (SELECT row_number() "
      "OVER () AS place, * FROM (DESCRIBE FROM {1})) ORDER BY place",
      file, rows));
  if (!described)
    return tl::unexpected(described.error());
  SmallVector<std::string> aliases;
  for (const Row &column : described->rows) {
    const std::string &type = column[1].text;
    std::string field = aliases.emplace_back(sql::storedColumn(columns.size()));
    // Writers often leave text unmarked.
    std::string text =
        type == "BLOB"
            ? formatv("coalesce(try(decode({0})), CAST({0} AS VARCHAR))", field)
                  .str()
            : "CAST(" + field + " AS VARCHAR)";
    columns.push_back({column[0].text, field, text, declarationOf(type)});
    if (type == "TIMESTAMP_NS") {
      columns.back().excess = Column::Nanoseconds;
    } else if (column[2].text == "true") {
      columns.back().excess = Column::WideDecimal;
      columns.back().declaration = "decimal(38, 0)";
    }
  }
  rows += " AS t(" + llvm::join(aliases, ", ") + ")";
  return {};
}

} // namespace asap::tables
