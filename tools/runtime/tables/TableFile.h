// Reads a CSV, Parquet or JSON file as a table. DuckDB splits it into rows and
// fields; their types are decided here, from every row and without guessing.

#ifndef ASAP_TOOLS_RUNTIME_TABLES_TABLEFILE_H
#define ASAP_TOOLS_RUNTIME_TABLES_TABLEFILE_H

#include "dialects/pre/Ops.h"
#include "passes/frontend/sql/Table.h"
#include "tools/runtime/tables/Database.h"

namespace asap::tables {

/// Errors and warnings are whole lines that start with the file and the line.
class TableFile {
public:
  /// Finds its columns. The name's extension gives the format.
  static tl::expected<TableFile, std::string> open(const Database &database,
                                                   const std::string &path);

  /// The same for CSV in memory. `text` starts with its header, which in the
  /// file `path` has `linesAbove` lines before it.
  static tl::expected<TableFile, std::string>
  openCsvText(const Database &database, const std::string &path,
              llvm::StringRef text, size_t linesAbove);

  /// Calls `take` for each row that is not empty, with three values: its number
  /// for `locate`, its first field, and its field in the column `name`.
  Status readColumn(llvm::StringRef name,
                    llvm::function_ref<void(const Row &)> take) const;
  /// `file:line`, for a record counted from 1.
  std::string locate(const Value &record) const;

  /// The narrowest types that hold all its values. Every column is nullable.
  tl::expected<sql::Table, std::string>
  inferSchema(mlir::MLIRContext *context,
              std::vector<std::string> &warnings) const;

  /// Creates a table from the columns of the same names.
  Status createTable(llvm::StringRef table, pre::SchemaType schema) const;
  /// The same for a source, whose promises it checks.
  Status load(pre::SourceOp source) const;

private:
  enum class Format { Csv, Json, Parquet };
  struct Column {
    std::string name;
    /// Expressions over `rows`: its value as stored, and as text.
    std::string stored, text;
    /// What Parquet says that it is, as in CREATE TABLE.
    std::string declaration;
    /// For a timestamp in nanoseconds, holds where a microsecond is too coarse.
    std::string isTooFine;
    /// It is a decimal of more digits than its declaration holds.
    bool isTooWide = false;
    /// Otherwise `name` is made up from its position.
    bool isNamed = true;
    /// As in `sql::DataType`, for a column that nobody declares.
    llvm::StringRef opaque;
  };
  static constexpr size_t maxColumns = 2000;

  static tl::unexpected<std::string> fail(const std::string &place,
                                          const llvm::Twine &cause);
  tl::unexpected<std::string> refuseWidth() const;
  /// A path as SQL, for DuckDB's readers.
  static std::string quotePath(llvm::StringRef absolute);
  /// Writes a file that lasts as long as this object, and gives its path.
  tl::expected<std::string, std::string> writeCopy(const llvm::Twine &bytes);

  TableFile(Database database, const std::string &path)
      : database(std::move(database)), path(path), onDisk(path) {}

  // Each `file` comes from `quotePath`.
  struct CsvLayout;
  tl::expected<CsvLayout, std::string> findSeparator(const std::string &file,
                                                     bool isTsv) const;
  Status chooseQuoting(CsvLayout &layout) const;
  Status readHeader(const CsvLayout &layout);
  Status openCsv(const std::string &file, bool isTsv);
  /// Why DuckDB's reader refuses the CSV, or nothing if it does not.
  Status findCsvFault() const;
  Status openJson(const std::string &file);
  Status openParquet();
  /// The Parquet file, or a copy in whose metadata `pattern` is replaced.
  tl::expected<std::string, std::string>
  editFooter(const char *pattern, const std::string &replacement);
  /// Fails at a JSON number in `column` that is a value of the decimal `type`
  /// only once DuckDB has rounded it to a double.
  Status checkJsonDigits(const Column &column, mlir::Type type) const;
  /// How to declare each column.
  tl::expected<std::vector<sql::DataType>, std::string>
  inferTypes(mlir::MLIRContext *context,
             std::vector<std::string> &warnings) const;
  /// Computes an aggregate for each of the columns `among`, over the rows in
  /// which that column has a value. If it is not NULL on the first rows, the
  /// others are not read. The result has a place for every column.
  tl::expected<Row, std::string>
  aggregateEach(llvm::ArrayRef<size_t> among, llvm::StringRef function,
                llvm::function_ref<std::string(const Column &)> argument) const;

  /// Says what DuckDB's reader objects to, and where.
  tl::expected<Rows, std::string> query(const std::string &statement) const;
  /// The rows that are not empty, with their number among all as `record`.
  std::string numberedRows() const;

  Database database;
  /// What messages call the file, and where its bytes are.
  std::string path, onDisk;
  size_t linesAbove = 0, csvWidth = 0;
  Format format = Format::Csv;
  bool isCompressed = false;
  /// As spreadsheets save CSV where the comma is the decimal mark.
  bool hasSemicolons = false;
  /// Whether a CSV field may stand in quotes.
  bool hasQuoting = true;
  /// The JSON text of each record, as a table expression.
  std::string jsonRecords;
  /// Reads the CSV, and lists its bad lines in the table `reject_errors`.
  std::string lenientRows;
  /// These remove the files that `writeCopy` made.
  std::vector<std::shared_ptr<void>> copies;
  /// A table expression, and what each of its rows meets unless it is empty.
  std::string rows, isFilled = "true";
  std::vector<Column> columns;
};

} // namespace asap::tables

#endif // ASAP_TOOLS_RUNTIME_TABLES_TABLEFILE_H
