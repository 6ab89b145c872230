#include "tools/runtime/tables/TableFile.h"

#include "passes/frontend/sql/Schema.h"
#include "tools/runtime/tables/Compressed.h"
#include "tools/runtime/tables/Promises.h"
#include "tools/runtime/tables/Quote.h"
#include "tools/runtime/tables/TextValues.h"
#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Signals.h"

using namespace mlir;
using llvm::formatv;

namespace asap::tables {
namespace {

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

tl::expected<std::string, std::string>
TableFile::writeCopy(const Twine &bytes) {
  SmallString<128> copy;
  std::error_code error = llvm::sys::fs::createTemporaryFile("asap", "", copy);
  if (!error) {
    copies.push_back(std::make_shared<llvm::FileRemover>(copy));
    llvm::sys::RemoveFileOnSignal(copy);
    error = writeFile(copy.c_str(), [&](raw_ostream &os) {
      os << bytes;
      return true;
    });
  }
  if (error)
    return fail(path, "cannot copy it to TMPDIR: " + error.message());
  return copy.c_str();
}

tl::expected<Rows, std::string>
TableFile::query(const std::string &statement) const {
  auto result = database.query(statement);
  if (result)
    return result;
  if (Status split = format == Format::Csv ? findCsvFault() : Status(); !split)
    return tl::unexpected(split.error());
  // What follows the cause is advice on options that users cannot set here.
  return fail(path,
              StringRef(result.error()).split('\n').first.split(" Try ").first);
}

std::string TableFile::numberedRows() const {
  return formatv(
      "(FROM (SELECT row_number() OVER () AS record, * FROM {0}) WHERE {1})",
      rows, isFilled);
}

std::string TableFile::locate(const Value &record) const {
  auto number = static_cast<uint64_t>(record.number);
  auto file = llvm::MemoryBuffer::getFile(onDisk);
  if (format == Format::Parquet || isCompressed || !file)
    return formatv("{0}: row {1}", path, number);
  StringRef text = (*file)->getBuffer();
  return formatv("{0}:{1}", path,
                 format == Format::Json
                     ? lineOfJsonRecord(text, number)
                     : linesAbove + lineOfCsvRecord(text, number + 1,
                                                    columns.size() == 1,
                                                    hasQuoting));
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
                      quote(lost->rows[0][1].text), quote(column.name)));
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
  file.onDisk = absolute.str();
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
                                                : file.openParquet();
  if (!opened)
    return tl::unexpected(opened.error());

  if (file.columns.size() > maxColumns)
    return file.refuseWidth();
  llvm::StringSet<> seen;
  for (auto [index, column] : llvm::enumerate(file.columns)) {
    column.isNamed = !column.name.empty();
    if (!column.isNamed)
      column.name = "column" + std::to_string(index);
    if (!seen.insert(StringRef(column.name).lower()).second)
      return fail(path, "two columns are called " + quote(column.name) +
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

tl::expected<std::vector<sql::DataType>, std::string>
TableFile::inferTypes(MLIRContext *context,
                      std::vector<std::string> &warnings) const {
  // The columns that are still undecided. Those that never are stay text.
  auto open = llvm::to_vector(llvm::seq(columns.size()));
  std::vector<sql::DataType> types(columns.size(), dataTypeOf("text"));
  auto findFirst = [&](function_ref<std::string(const Column &)> condition) {
    return aggregateEach(open, "min", [&](const Column &column) {
      return "CASE WHEN " + condition(column) + " THEN record END";
    });
  };
  auto warn = [&](size_t i, const Value &record, const char *why) {
    types[i].opaque = sql::unparsedType;
    auto found = query(formatv("SELECT {0} FROM {1} WHERE record = {2} LIMIT 1",
                               columns[i].text, numberedRows(),
                               static_cast<uint64_t>(record.number)));
    if (found && !found->rows.empty())
      warnings.push_back(formatv(
          "{0}: warning: {1} is read as text, because {2}", locate(record),
          quote(columns[i].name), formatv(why, quote(found->rows[0][0].text))));
  };

  // An empty column fits the first guess as well as any.
  auto filled = findFirst([](const Column &) { return "true"; });
  if (!filled)
    return tl::unexpected(filled.error());
  llvm::erase_if(open, [&](size_t i) { return (*filled)[i].isNull(); });

  if (format == Format::Json) {
    auto nested = findFirst([](const Column &c) {
      return "left(" + c.stored + ", 1) IN ('{', '[')";
    });
    if (!nested)
      return tl::unexpected(nested.error());
    llvm::erase_if(open, [&](size_t i) {
      if (!(*nested)[i].isNull())
        types[i].opaque = "json";
      return !(*nested)[i].isNull();
    });
  }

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
        types[i] = dataTypeOf(guesses[round].declaration.str());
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
  llvm::erase_if(open, [&](size_t i) { return (*shares)[i].number < 0.5; });
  auto beyondDigits = findFirst([](const Column &c) {
    return "NOT regexp_full_match(" + c.text + R"(, '\s*\d+\s*'))";
  });
  if (!beyondDigits)
    return tl::unexpected(beyondDigits.error());
  for (size_t i : open) {
    warn(i, obstacles[i],
         "of {0}; numbers are written as 1234.5, dates as 2024-05-31, times in "
         "whole microseconds, and NULL as nothing");
    // Digits alone are a code, such as 01234, which has the order of its text.
    if ((*beyondDigits)[i].isNull())
      types[i].opaque = "";
  }
  return types;
}

tl::expected<sql::Table, std::string>
TableFile::inferSchema(MLIRContext *context,
                       std::vector<std::string> &warnings) const {
  // A spreadsheet pads a title to the width of the table below it.
  for (size_t i = 1; format == Format::Csv && i < columns.size(); ++i)
    if (columns[i - 1].isNamed && !columns[i].isNamed)
      return fail(
          path + ":1",
          formatv(
              "the first line must name the columns, but field {0} is empty: "
              "remove any title above the header, or name that column",
              i + 1));
  auto inferred = format == Format::Parquet ? std::vector<sql::DataType>()
                                            : inferTypes(context, warnings);
  if (!inferred)
    return tl::unexpected(inferred.error());
  sql::Table table;
  for (auto [index, column] : llvm::enumerate(columns)) {
    if (format == Format::Parquet)
      inferred->emplace_back(dataTypeOf(column.declaration)).opaque =
          column.opaque;
    table.columns.push_back(
        {column.name, (*inferred)[index], /*nullable=*/true});
  }
  // Without a header, or under a title, the rows would be off by one or more.
  for (auto [index, column] : llvm::enumerate(columns))
    if (format == Format::Csv &&
        (llvm::isDigit(column.name[0]) || (index > 0 && !column.isNamed))) {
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
      auto names = llvm::map_range(
          ArrayRef(columns).take_front(20),
          [](const Column &known) { return quote(known.name); });
      return fail(format == Format::Csv ? path + ":1" : path,
                  formatv("the table '{0}' has a column {1}, which is not "
                          "among the file's: {2}{3}",
                          table, quote(name),
                          llvm::join(llvm::to_vector(names), ", "),
                          columns.size() > 20 ? "..." : ""));
    }
    if (column->isTooWide && !isa<FloatType>(field.getType()))
      return fail(path, "the column " + quote(name) +
                            " is a decimal of more than 38 digits: declare it "
                            "as double precision, or leave it out");
    if (format == Format::Json && isa<pre::DecimalType>(field.getType()))
      if (Status kept = checkJsonDigits(*column, field.getType()); !kept)
        return kept;
    Conversion &to =
        conversions.emplace_back(Conversion{&*column, field.getType()});
    if (isa<pre::TextType>(to.type)) {
      to.value = column->text;
    } else if (!column->isTooFine.empty() && isa<pre::TimestampType>(to.type)) {
      to.isLost = column->isTooFine;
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
                            quote(lost->rows[0][1].text),
                            quote(to.column->name), describeSpelling(to.type)));
    return tl::unexpected(loaded.error());
  }
  return {};
}

Status TableFile::readColumn(StringRef name,
                             function_ref<void(const Row &)> take) const {
  // Case matters only where it tells columns apart.
  bool hasExact = llvm::is_contained(
      llvm::map_range(columns, std::mem_fn(&Column::name)), name);
  auto named = llvm::filter_to_vector<1>(columns, [&](const Column &column) {
    return hasExact ? name == column.name
                    : name.equals_insensitive(column.name);
  });
  if (named.size() != 1)
    return fail(
        formatv("{0}:{1}", path, linesAbove + 1),
        formatv("{0} columns are named {1}", named.size(), quote(name)));
  // Files that were joined repeat their header.
  auto isName = llvm::map_to_vector(columns, [](const Column &column) {
    return "trim(coalesce(" + column.text +
           ", '')) = " + quoteText(column.name);
  });
  auto found = query(formatv("CREATE OR REPLACE TEMP TABLE entries AS SELECT "
                             "record, {0}, {1} FROM {2} WHERE NOT ({3})",
                             columns[0].text, named[0].text, numberedRows(),
                             llvm::join(isName, " AND ")));
  // Rows take much more room here than in DuckDB, so they come in batches.
  constexpr size_t batch = 1 << 17;
  for (size_t done = 0; found && !found->rows.empty(); done += batch) {
    found = query(formatv("FROM entries WHERE rowid >= {0} AND rowid < {1}",
                          done, done + batch));
    if (found)
      llvm::for_each(found->rows, take);
  }
  return found.map([](const Rows &) {});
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
