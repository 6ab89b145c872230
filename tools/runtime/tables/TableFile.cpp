#include "tools/runtime/tables/TableFile.h"

#include "passes/frontend/sql/Schema.h"
#include "tools/runtime/tables/Compressed.h"
#include "tools/runtime/tables/Promises.h"
#include "tools/runtime/tables/Quote.h"
#include "tools/runtime/tables/TextValues.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using llvm::formatv;

namespace asap::tables {
namespace {

std::string unnamed(size_t index) { return "column" + std::to_string(index); }

/// Short enough for a message, and on one line.
std::string show(StringRef value) {
  StringRef start = value.take_front(60).take_until(
      [](char c) { return c == '\n' || c == '\r'; });
  return ("'" + start + (start.size() < value.size() ? "...'" : "'")).str();
}

/// The line on which a record starts, counted from 1 with the header, which
/// DuckDB's readers do not tell.
size_t lineOfCsvRecord(StringRef text, uint64_t record, bool countsBlankLines,
                       bool hasQuoting) {
  size_t line = 0;
  bool isQuoted = false;
  for (StringRef rest : llvm::split(text, text.contains('\n') ? '\n' : '\r')) {
    ++line;
    if (!isQuoted && (countsBlankLines || !rest.rtrim('\r').empty()) &&
        --record == 0)
      break;
    isQuoted ^= hasQuoting && rest.count('"') % 2 != 0;
  }
  return line;
}

size_t lineOfJsonRecord(StringRef text, uint64_t record) {
  size_t depth = 0, i = 0;
  for (bool isQuoted = false; i < text.size(); ++i) {
    if (text[i] == '"')
      isQuoted = !isQuoted;
    else if (isQuoted)
      i += text[i] == '\\';
    else if (text[i] == '}')
      --depth;
    else if (text[i] == '{' && depth++ == 0 && --record == 0)
      break;
  }
  return 1 + text.take_front(i).count('\n');
}

sql::DataType dataTypeOf(const std::string &declaration) {
  return sql::parseColumns("c " + declaration)->columns[0].type;
}

} // namespace

tl::unexpected<std::string> TableFile::fail(const std::string &place,
                                            const Twine &cause) {
  return tl::unexpected((place + ": error: " + cause).str());
}

tl::unexpected<std::string> TableFile::refuseWidth() const {
  return fail(path, "it has more than " + Twine(maxColumns) + " columns");
}

std::string TableFile::quotePath(StringRef absolute) {
  // DuckDB would take these characters for a pattern.
  std::string pattern;
  for (char c : absolute)
    pattern += StringRef("*?[").contains(c) ? std::string{'[', c, ']'}
                                            : std::string{c};
  return quoteText(pattern);
}

tl::expected<Rows, std::string>
TableFile::query(const std::string &statement) const {
  auto result = database.query(statement);
  if (result)
    return result;
  // The rest of DuckDB's message is advice on options that users cannot set
  // here.
  StringRef message = StringRef(result.error()).split("Error: ").second;
  for (StringRef advice :
       {"\nPossible", "\n\nLINE", "\nThe search space", " Try ", "\nTry "})
    message = message.split(advice).first;
  message = message.trim();
  uint64_t line = 0;
  if (message.consume_front("CSV Error on Line: ") &&
      !message.consumeInteger(10, line)) {
    StringRef cause = message.rsplit('\n').second;
    if (StringRef shown = message.split("Original Line:").second;
        !shown.empty() && shown.rsplit('\n').first.trim().empty())
      return fail(formatv("{0}:{1}", path, line),
                  "this line holds only spaces: remove them");
    auto [named, found] = cause.split(" Found: ");
    if (!named.consume_front("Expected Number of Columns: "))
      return fail(formatv("{0}:{1}", path, line), cause);
    return fail(formatv("{0}:{1}", path, line),
                formatv("this row has {0} fields than the {1} on the first "
                        "line, which must name the columns",
                        found.compare_numeric(named) < 0 ? "fewer" : "more",
                        named));
  }
  if (message.starts_with("The CSV Parser state machine") ||
      message.starts_with("Error when sniffing"))
    return fail(path, "cannot split it into rows: it has a stray quote, or "
                      "lines that end in different ways");
  if (message.starts_with("CSV Sniffer"))
    return fail(path + ":1", "the first line must name the columns");
  return fail(
      path,
      llvm::join(llvm::split(message.empty() ? result.error() : message, '\n'),
                 " "));
}

std::string TableFile::numberedRows() const {
  return formatv(
      "(FROM (SELECT row_number() OVER () AS record, * FROM {0}) WHERE {1})",
      rows, isFilled);
}

std::string TableFile::locate(const Value &record) const {
  auto number = static_cast<uint64_t>(record.number);
  auto file = llvm::MemoryBuffer::getFile(path);
  if (format == Format::Parquet || isCompressed || !file)
    return formatv("{0}: row {1}", path, number);
  StringRef text = (*file)->getBuffer();
  return formatv(
      "{0}:{1}", path,
      format == Format::Json
          ? lineOfJsonRecord(text, number)
          : lineOfCsvRecord(text, number + 1, columns.size() == 1, hasQuoting));
}

Status TableFile::openJson(const std::string &file) {
  std::string options = file + ", format = 'auto', hive_partitioning = false";
  jsonRecords = "read_json_objects(" + options + ")";
  auto keys =
      query(formatv("SELECT key FROM (SELECT unnest(keys) AS key, min(record) "
                    "AS first, generate_subscripts(keys, 1) AS place FROM "
                    "(SELECT json_keys(json) AS keys, row_number() OVER () AS "
                    "record FROM {0}) GROUP BY keys) "
                    "GROUP BY key ORDER BY min([first, place]) LIMIT {1}",
                    jsonRecords, maxColumns + 1));
  if (!keys)
    return tl::unexpected(keys.error());
  SmallVector<std::string> fields, aliases;
  for (const Row &key : keys->rows) {
    if (key[0].text.empty())
      continue;
    std::string field = aliases.emplace_back(sql::storedColumn(fields.size()));
    fields.push_back(quoteName(key[0].text) + ": 'JSON'");
    columns.push_back({key[0].text, "CAST(" + field + " AS VARCHAR)",
                       "(" + field + " ->> '$')"});
  }
  if (columns.empty())
    return fail(path, "it holds no object with a key: give one object for each "
                      "row, on its own line or in one array");
  rows = formatv("read_json({0}, records = true, columns = {1}) AS t({2})",
                 options, "{" + llvm::join(fields, ", ") + "}",
                 llvm::join(aliases, ", "));
  return {};
}

Status TableFile::checkJsonDigits(const Column &column, Type type) const {
  // A shorter number survives a double.
  std::string pattern = '"' + llvm::Regex::escape(column.name) +
                        R"("\s*:\s*(-?\d[\d.]{15,}([eE][-+]?\d+)?))";
  auto lost = query(formatv(
      "SELECT record, written FROM (SELECT row_number() OVER () AS record, "
      "regexp_extract(json, {0}, 1) AS written FROM {1}) WHERE written <> '' "
      "AND ({2}) IS DISTINCT FROM ({3}) LIMIT 1",
      quoteText(pattern), jsonRecords, parseAs(type, "written"),
      parseAs(type, "(CAST(written AS JSON) ->> '$')")));
  if (!lost)
    return tl::unexpected(lost.error());
  if (lost->rows.empty())
    return {};
  return fail(locate(lost->rows[0][0]),
              formatv("{0} in the column {1} has more digits than a JSON "
                      "number keeps: write it as a string",
                      show(lost->rows[0][1].text), show(column.name)));
}

tl::expected<TableFile, std::string> TableFile::open(const Database &database,
                                                     const std::string &path) {
  llvm::SmallString<256> absolute;
  if (std::error_code error = llvm::sys::fs::real_path(path, absolute))
    return fail(path, "cannot read it: " + error.message());
  if (!llvm::sys::fs::is_regular_file(absolute))
    return fail(path, "a table must be a regular file");
  absolute = path;
  if (std::error_code error = llvm::sys::fs::make_absolute(absolute))
    return fail(path, "cannot read it: " + error.message());

  TableFile file(database, path);
  std::string lower = StringRef(path).lower(), quoted = quotePath(absolute);
  StringRef name = lower;
  auto *checkWhole = name.consume_back(".gz")    ? checkGzip
                     : name.consume_back(".zst") ? checkZstd
                                                 : nullptr;
  file.isCompressed = checkWhole;
  StringRef extension = name.rsplit('.').second;
  if (llvm::is_contained({"json", "jsonl", "ndjson"}, extension))
    file.format = Format::Json;
  else if (extension == "parquet")
    file.format = Format::Parquet;
  else if (!llvm::is_contained({"csv", "tsv", "txt"}, extension))
    return fail(path, "a table's name must end in .csv, .tsv, .txt, .json, "
                      ".jsonl, .ndjson or .parquet");
  if (Status whole = checkWhole ? checkWhole(path) : Status(); !whole)
    return fail(path, "cannot decompress it: " + whole.error());
  Status opened = file.format == Format::Csv
                      ? file.openCsv(quoted, extension == "tsv")
                  : file.format == Format::Json ? file.openJson(quoted)
                                                : file.openParquet(quoted);
  if (!opened)
    return tl::unexpected(opened.error());

  if (file.columns.size() > maxColumns)
    return file.refuseWidth();
  llvm::StringSet<> seen;
  for (auto [index, column] : llvm::enumerate(file.columns)) {
    if (column.name.empty())
      column.name = unnamed(index);
    if (!seen.insert(StringRef(column.name).lower()).second)
      return fail(path, "two columns are called " + show(column.name) +
                            ", ignoring case");
  }
  return file;
}

tl::expected<Row, std::string> TableFile::aggregateEach(
    ArrayRef<size_t> among, StringRef function,
    function_ref<std::string(const Column &)> argument) const {
  Row results(columns.size());
  SmallVector<size_t> open(among);
  // A statement reads whole rows, so it serves many columns. Not all of them,
  // because DuckDB keeps a buffer for each term in it.
  constexpr size_t columnsAtOnce = 128;
  for (StringRef limit : {"LIMIT 2048", ""}) {
    for (size_t done = 0; done < open.size(); done += columnsAtOnce) {
      ArrayRef<size_t> batch =
          ArrayRef(open).drop_front(done).take_front(columnsAtOnce);
      auto aggregates =
          llvm::map_to_vector(batch, [&](size_t i) -> std::string {
            return formatv("{0}(CASE WHEN trim({1}) <> '' THEN {2} END)",
                           function, columns[i].text, argument(columns[i]));
          });
      auto found = query(formatv("SELECT {0} FROM (SELECT row_number() OVER () "
                                 "AS record, * FROM {1} {2})",
                                 llvm::join(aggregates, ", "), rows, limit));
      if (!found)
        return tl::unexpected(found.error());
      for (auto [i, value] : llvm::zip(batch, found->rows[0]))
        results[i] = value;
    }
    llvm::erase_if(open, [&](size_t i) { return !results[i].isNull(); });
  }
  return results;
}

tl::expected<std::vector<std::string>, std::string>
TableFile::inferTypes(MLIRContext *context,
                      std::vector<std::string> &warnings) const {
  // The columns that are still undecided. Those that never are stay text.
  auto open = llvm::to_vector(llvm::seq(columns.size()));
  std::vector<std::string> types(columns.size(), "text");
  auto findFirst = [&](function_ref<std::string(const Column &)> condition) {
    return aggregateEach(open, "min", [&](const Column &column) {
      return "CASE WHEN " + condition(column) + " THEN record END";
    });
  };
  auto warn = [&](size_t i, const Value &record, const char *why) {
    auto found = query(formatv("SELECT {0} FROM {1} WHERE record = {2} LIMIT 1",
                               columns[i].text, numberedRows(),
                               static_cast<uint64_t>(record.number)));
    if (found && !found->rows.empty())
      warnings.push_back(formatv(
          "{0}: warning: {1} is read as text, because {2}", locate(record),
          show(columns[i].name), formatv(why, show(found->rows[0][0].text))));
  };

  // An empty column fits the first guess as well as any.
  auto filled = findFirst([](const Column &) { return "true"; });
  if (!filled)
    return tl::unexpected(filled.error());
  llvm::erase_if(open, [&](size_t i) { return (*filled)[i].isNull(); });

  if (hasSemicolons) {
    auto points = findFirst(
        [](const Column &c) { return "contains(" + c.text + ", '.')"; });
    auto others = findFirst(
        [](const Column &c) { return "NOT " + fitsThousandsPoints(c.text); });
    if (!points || !others)
      return tl::unexpected(points ? others.error() : points.error());
    llvm::erase_if(open, [&](size_t i) {
      bool isInDoubt = !(*points)[i].isNull() && (*others)[i].isNull();
      if (isInDoubt)
        warn(i, (*points)[i],
             "the point in {0} may mark thousands; declare the column if it "
             "marks decimals");
      return isInDoubt;
    });
  }

  // For each column, where the guess that went furthest failed.
  Row obstacles(columns.size());
  SmallVector<Guess> guesses = guessesFor(context, "", "");
  for (size_t round = 0; round < guesses.size(); ++round) {
    auto misfits = findFirst([&](const Column &c) {
      return "NOT (" + guessesFor(context, c.text, c.stored)[round].condition +
             ")";
    });
    if (!misfits)
      return tl::unexpected(misfits.error());
    llvm::erase_if(open, [&](size_t i) {
      const Value &misfit = (*misfits)[i];
      if (misfit.isNull())
        types[i] = guesses[round].declaration;
      else if (obstacles[i].isNull() || obstacles[i].number < misfit.number)
        obstacles[i] = misfit;
      return misfit.isNull();
    });
  }

  auto shares = aggregateEach(open, "avg", [](const Column &c) {
    return "CAST(" + looksTyped(c.text) + " AS INTEGER)";
  });
  if (!shares)
    return tl::unexpected(shares.error());
  for (size_t i : open)
    if ((*shares)[i].number >= 0.5)
      warn(i, obstacles[i],
           "of {0}; numbers are written as 1234.5, dates as 2024-05-31, times "
           "in whole microseconds, and "
           "NULL as nothing");
  return types;
}

tl::expected<sql::Table, std::string>
TableFile::inferSchema(MLIRContext *context,
                       std::vector<std::string> &warnings) const {
  auto inferred = format == Format::Parquet ? std::vector<std::string>()
                                            : inferTypes(context, warnings);
  if (!inferred)
    return tl::unexpected(inferred.error());
  sql::Table table;
  for (auto [index, column] : llvm::enumerate(columns))
    table.columns.push_back(
        {column.name,
         dataTypeOf(format == Format::Parquet ? column.declaration
                                              : (*inferred)[index]),
         /*nullable=*/true});
  // Without a header, or under a title, the rows would be off by one or more.
  for (auto [index, column] : llvm::enumerate(columns))
    if (format == Format::Csv &&
        (llvm::isDigit(column.name[0]) ||
         (index > 0 && column.name == unnamed(index)))) {
      warnings.push_back(formatv("{0}:1: warning: the first line is taken to "
                                 "name the columns, but field {1} is no name",
                                 path, index + 1));
      break;
    }
  return table;
}

Status TableFile::createTable(StringRef table, pre::SchemaType schema) const {
  struct Conversion {
    const Column *column;
    Type type;
    /// `isLost` holds where there is something that `value` cannot be made
    /// from.
    std::string value, isLost = "false";
  };
  std::vector<Conversion> conversions;
  SmallVector<std::string> outputs;
  for (pre::FieldAttr field : schema.getFields()) {
    StringRef name = field.getColumn().getName();
    auto column = llvm::find_if(columns, [&](const Column &known) {
      return name.equals_insensitive(known.name);
    });
    if (column == columns.end()) {
      auto names =
          llvm::map_range(ArrayRef(columns).take_front(20),
                          [](const Column &known) { return show(known.name); });
      return fail(format == Format::Csv ? path + ":1" : path,
                  formatv("the table '{0}' has a column {1}, which is not "
                          "among the file's: {2}{3}",
                          table, show(name),
                          llvm::join(llvm::to_vector(names), ", "),
                          columns.size() > 20 ? "..." : ""));
    }
    if (column->excess == Column::WideDecimal &&
        !isa<FloatType>(field.getType()))
      return fail(path, "the column " + show(name) +
                            " is a decimal of more than 38 digits: declare it "
                            "as double precision, or leave it out");
    if (format == Format::Json && isa<pre::DecimalType>(field.getType()))
      if (Status kept = checkJsonDigits(*column, field.getType()); !kept)
        return kept;
    Conversion &to =
        conversions.emplace_back(Conversion{&*column, field.getType()});
    if (isa<pre::TextType>(to.type)) {
      to.value = column->text;
    } else if (column->excess == Column::Nanoseconds &&
               isa<pre::TimestampType>(to.type)) {
      to.isLost = formatv("isfinite({0}) AND epoch_ns({0}) % 1000 <> 0",
                          column->stored);
      to.value = formatv("CASE WHEN NOT ({0}) THEN CAST({1} AS TIMESTAMP) END",
                         to.isLost, column->stored);
    } else if (format == Format::Parquet &&
               sql::toType(schema.getContext(),
                           dataTypeOf(column->declaration)) == to.type) {
      to.value = formatv("CAST({0} AS {1})", column->stored, typeName(to.type));
    } else {
      to.value = parseAs(to.type, column->text);
      to.isLost =
          formatv("({0}) IS NULL AND trim({1}) <> ''", to.value, column->text);
    }
    outputs.push_back(
        formatv("coalesce({0}, CASE WHEN {1} THEN error('') END) AS {2}",
                to.value, to.isLost, quoteName(name)));
  }

  auto loaded = query(
      formatv("CREATE TABLE {0} AS SELECT {1} FROM {2} WHERE {3}",
              quoteName(table), llvm::join(outputs, ", "), rows, isFilled));
  if (!loaded) {
    for (const Conversion &to : conversions)
      if (auto lost =
              query(formatv("SELECT record, {0} FROM {1} WHERE {2} LIMIT 1",
                            to.column->text, numberedRows(), to.isLost));
          lost && !lost->rows.empty())
        return fail(locate(lost->rows[0][0]),
                    formatv("{0} in the column {1} is not {2}",
                            show(lost->rows[0][1].text), show(to.column->name),
                            describeSpelling(to.type)));
    return tl::unexpected(loaded.error());
  }
  return {};
}

Status TableFile::load(pre::SourceOp source) const {
  auto schema = cast<pre::SchemaType>(source.getTableAttr().getValue());
  if (Status created = createTable(source.getSymName(), schema); !created)
    return created;
  std::optional<Fault> fault = findBrokenPromise(database, source);
  if (!fault)
    fault = narrowColumns(database, source);
  if (!fault)
    return {};
  if (!fault->row)
    return fail(path, fault->cause);
  return query(formatv("SELECT record FROM {0} LIMIT 1 OFFSET {1}",
                       numberedRows(), *fault->row))
      .and_then([&](const Rows &found) -> Status {
        return fail(locate(found.rows[0][0]), fault->cause);
      });
}

} // namespace asap::tables
