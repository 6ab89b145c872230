// Opens a table's file as CSV or TSV: its separator, quoting, header and NULLs.

#include "tools/runtime/tables/Quote.h"
#include "tools/runtime/tables/TableFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>

using namespace mlir;
using llvm::formatv;

namespace asap::tables {

struct TableFile::CsvLayout {
  /// A call of DuckDB's reader, with every field as text.
  std::string reader(StringRef options) const {
    auto fields = llvm::map_to_vector(llvm::seq(width), [&](size_t i) {
      return sql::storedColumn(i) + ": 'VARCHAR'";
    });
    return formatv(
        "read_csv({0}, delim = {1}, quote = '{2}', escape = '{2}', "
        "columns = {3}, comment = '', skip = 0, auto_detect = false, "
        "allow_quoted_nulls = false, hive_partitioning = false, {4})",
        file, quoteText(separator), hasQuoting ? "\"" : "",
        "{" + llvm::join(fields, ", ") + "}", options);
  }
  std::string firstRow() const {
    return "FROM " + reader("header = false, ignore_errors = true") +
           " LIMIT 1";
  }
  /// Whether any field meets `condition`, in which `{0}` is the field.
  std::string anyField(const char *condition) const {
    auto terms = llvm::map_to_vector(llvm::seq(width), [&](size_t i) {
      return formatv(condition, sql::storedColumn(i)).str();
    });
    return llvm::join(terms, " OR ");
  }

  std::string file, separator;
  size_t width;
  bool hasQuoting = true;
  bool hasQuotedHeader = false;
};

/// How often each possible separator stands outside quotes.
static std::map<char, size_t> countSeparators(StringRef line) {
  std::map<char, size_t> counts;
  bool isQuoted = false;
  for (char c : line) {
    isQuoted ^= c == '"';
    if (!isQuoted && StringRef(",;\t|").contains(c))
      ++counts[c];
  }
  return counts;
}

tl::expected<TableFile::CsvLayout, std::string>
TableFile::findSeparator(const std::string &file, bool isTsv) const {
  auto lines = query(CsvLayout{file, "\x01", 1, false}.firstRow());
  if (!lines)
    return tl::unexpected(lines.error());
  if (lines->rows.empty() || lines->rows[0][0].isNull())
    return fail(path + ":1", "the first line must name the columns");
  StringRef header = lines->rows[0][0].text;
  std::map<char, size_t> counts = countSeparators(header);
  if (isTsv && (counts.empty() || counts.contains('\t')))
    counts = {{'\t', counts['\t']}};
  CsvLayout layout{.file = file, .hasQuotedHeader = header.contains('"')};
  // With an odd number of quotes, a name may go on in the next line.
  if (counts.size() == 1 && header.count('"') % 2 == 0) {
    layout.separator = counts.begin()->first;
    layout.width = counts.begin()->second + 1;
    return layout;
  }

  // Left to itself the sniffer skips rows to make a ragged file fit.
  auto sniffed = query(formatv(
      R"(SELECT Delimiter, len(Columns) FROM sniff_csv({0}, quote = '"', )"
      R"(escape = '"', comment = '', skip = 0, header = true, )"
      "all_varchar = true, ignore_errors = true)",
      file));
  // The reader will say on which line a single column goes wrong.
  if (!sniffed && counts.empty())
    return CsvLayout{file, ",", 1};
  if (!sniffed)
    return tl::unexpected(sniffed.error());
  layout.separator = sniffed->rows[0][0].text;
  layout.width = static_cast<size_t>(sniffed->rows[0][1].number);
  // It also gives up every separator sooner than report a stray quote.
  if (layout.width == 1 && !counts.empty())
    return fail(path, "cannot split it into rows: it has a stray quote, or "
                      "rows of different lengths");
  return layout;
}

/// Spreadsheets quote the fields of TSV as they do those of CSV. To databases
/// a quote there is a character like any other.
Status TableFile::chooseQuoting(CsvLayout &layout) const {
  if (layout.separator != "\t" || layout.hasQuotedHeader)
    return {};
  CsvLayout bare = layout;
  bare.hasQuoting = false;
  auto countRows = [&](const CsvLayout &as) {
    return database.query("SELECT count(*) FROM " + as.reader("header = true"))
        .map([](const Rows &found) { return found.rows[0][0].text; });
  };
  auto ifQuoted = countRows(layout), ifBare = countRows(bare);
  if (ifQuoted && ifBare && *ifQuoted != *ifBare)
    return fail(path, formatv("it has {0} rows if quotes enclose fields, and "
                              "{1} if they are text: save it as CSV",
                              *ifQuoted, *ifBare));
  layout.hasQuoting = ifQuoted || !ifBare;
  return {};
}

Status TableFile::readHeader(const CsvLayout &layout) {
  auto header = query(layout.firstRow());
  if (!header)
    return tl::unexpected(header.error());
  if (header->rows.empty() ||
      llvm::all_of(header->rows[0], std::mem_fn(&Value::isNull)))
    return fail(path + ":1", "the first line must name the columns");
  const Row &names = header->rows[0];
  // `a, b` in the header shows that the space belongs to the separator.
  bool isSpaced = names.size() > 1 && names[1].text.starts_with(' ');
  for (const Value &name : names) {
    std::string field = sql::storedColumn(columns.size());
    columns.push_back(
        {name.isNull() ? "" : StringRef(name.text).trim().str(), field,
         isSpaced ? "nullif(nullif(ltrim(" + field + R"(), ''), '\N'))"
                  : field});
  }
  return {};
}

Status TableFile::openCsv(const std::string &file, bool isTsv) {
  auto layout = findSeparator(file, isTsv);
  if (!layout)
    return tl::unexpected(layout.error());
  if (layout->width > maxColumns)
    return refuseWidth();
  if (Status read =
          chooseQuoting(*layout).and_then([&] { return readHeader(*layout); });
      !read)
    return read;
  csvWidth = layout->width;
  lenientRows =
      layout->reader("header = true, store_rejects = true, rejects_limit = 1");
  hasSemicolons = layout->separator == ";";
  hasQuoting = layout->hasQuoting;

  rows = layout->reader("header = true");
  isFilled = layout->anyField("trim({0}) <> ''");
  auto marked = query(formatv("FROM {0} WHERE {1} LIMIT 1", rows,
                              layout->anyField(R"({0} = '\N')")));
  if (!marked)
    return tl::unexpected(marked.error());
  if (!marked->rows.empty()) {
    // The second reader tells a row of NULLs from an empty one, which is no
    // row.
    rows = formatv("(FROM {0} POSITIONAL JOIN (SELECT {1} AS filled FROM {2}))",
                   layout->reader(R"(header = true, nullstr = ['', '\N'])"),
                   isFilled, rows);
    isFilled = "filled";
  }

  // A separator at the end of each line makes no column.
  while (columns.size() > 1 && columns.back().name.empty()) {
    auto values = query(formatv("FROM {0} WHERE trim({1}) <> '' LIMIT 1", rows,
                                columns.back().text));
    if (!values)
      return tl::unexpected(values.error());
    if (!values->rows.empty())
      break;
    columns.pop_back();
  }
  return {};
}

tl::expected<TableFile, std::string>
TableFile::openCsvText(const Database &database, const std::string &path,
                       StringRef text, size_t linesAbove) {
  TableFile file(database, path);
  file.linesAbove = linesAbove;
  return file.writeCopy(text)
      .and_then([&](const std::string &copy) {
        file.onDisk = copy;
        return file.openCsv(quotePath(copy), /*isTsv=*/false);
      })
      .map([&] { return file; });
}

Status TableFile::findCsvFault() const {
  if (lenientRows.empty() ||
      !database.execute("DROP TABLE IF EXISTS temp.reject_errors; DROP TABLE "
                        "IF EXISTS temp.reject_scans") ||
      !database.execute("SELECT count(COLUMNS(*)) FROM " + lenientRows))
    return fail(path, "cannot split it into rows: it has a stray quote, or "
                      "lines that end in different ways");
  auto found = database.query(formatv(
      "SELECT line, line_byte_position, CASE WHEN NOT regexp_matches(csv_line, "
      "'\\S') THEN 'this line holds only spaces: remove them' WHEN error_type "
      "= 'UNQUOTED VALUE' THEN 'a quote is never closed, or text follows it' "
      "WHEN error_type IN ('MISSING COLUMNS', 'TOO MANY COLUMNS') THEN 'this "
      "row has ' || if(error_type = 'MISSING COLUMNS', 'fewer', 'more') || ' "
      "fields than the {0} on the first line, which must name the columns' "
      "ELSE error_message END FROM temp.reject_errors ORDER BY line LIMIT 1",
      csvWidth));
  if (!found || found->rows.empty())
    return {};
  const Row &fault = found->rows[0];
  // DuckDB's count of lines leaves out the breaks inside quotes.
  auto line = static_cast<size_t>(fault[0].number);
  if (auto file = llvm::MemoryBuffer::getFile(onDisk); file && !isCompressed) {
    StringRef text = (*file)->getBuffer();
    size_t start = text.find_first_not_of(
        "\r\n", static_cast<size_t>(fault[1].number) - 1);
    line = 1 + text.take_front(start).count(text.contains('\n') ? '\n' : '\r');
  }
  return fail(formatv("{0}:{1}", path, linesAbove + line), fault[2].text);
}

} // namespace asap::tables
