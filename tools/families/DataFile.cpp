#include "tools/families/DataFile.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "tools/runtime/data/OpenMetrics.h"
#include "tools/runtime/tables/TableFile.h"
#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <cmath>
#include <set>

using llvm::StringRef;

namespace asap::trials {
namespace {

constexpr size_t maxBytes = size_t(1) << 30, maxEntries = 20'000'000;

/// Thrown for a fault of the file, with the whole message.
struct BadData {
  std::string message;
};

[[noreturn]] void fail(const llvm::Twine &place, const llvm::Twine &cause) {
  throw BadData{(place + ": error: " + cause).str()};
}

template <typename T>
T orThrow(tl::expected<T, std::string> result) {
  if (!result)
    throw BadData{result.error()};
  return std::move(*result);
}

/// The index of the first line near the top that has a field called `column`.
size_t findHeader(const DataRequest &request, StringRef text) {
  llvm::Regex namesIt("(^|[,;\t|])[ \"]*" +
                          llvm::Regex::escape(request.column) +
                          "[ \"]*([,;\t|]|$)",
                      llvm::Regex::IgnoreCase);
  llvm::SmallVector<StringRef> widest;
  for (size_t index = 0, left = 20; left > 0 && !text.empty(); ++index) {
    StringRef line;
    std::tie(line, text) = text.split('\n');
    if (namesIt.match(line))
      return index;
    llvm::SmallVector<StringRef> fields;
    llvm::SplitString(line, fields, ",;\t|\"");
    left -= !fields.empty();
    if (fields.size() > widest.size())
      widest = fields;
  }
  if (widest.empty())
    fail(request.path, "it has no entries");
  fail(request.path,
       "no header names the column " + quote(request.column) + "; " +
           suggest(request.column, llvm::ArrayRef(widest).take_front(50)));
}

/// Takes an entry, and what gives its `file:line` for a message.
using AddEntry =
    llvm::function_ref<void(StringRef, llvm::function_ref<std::string()>)>;

/// Returns the warnings.
std::vector<std::string> readColumn(const DataRequest &request, StringRef text,
                                    AddEntry add) {
  size_t linesAbove = findHeader(request, text), blanks = 0;
  for (size_t i = 0; i < linesAbove; ++i)
    text = text.split('\n').second;
  auto table = orThrow(tables::TableFile::openCsvText(
      orThrow(tables::Database::open()), request.path, text, linesAbove));
  tables::Value total;
  tables::Status read =
      table.readColumn(request.column, [&](const tables::Row &row) {
        StringRef entry = row[2].isNull() ? "" : StringRef(row[2].text).trim();
        blanks += entry.empty();
        if (entry.empty())
          return;
        add(entry, [&] { return table.locate(row[0]); });
        bool isTotal = row[1].text != row[2].text &&
                       StringRef(row[1].text).starts_with_insensitive("total");
        total = isTotal ? row[0] : tables::Value();
      });
  if (!read)
    throw BadData{read.error()};
  std::vector<std::string> warnings;
  if (!total.isNull())
    warnings.push_back(
        table.locate(total) +
        ": warning: the last row looks like a total, and was read as data");
  if (blanks)
    warnings.push_back(llvm::formatv("{0}: warning: skipped {1} empty cell(s)",
                                     request.path, blanks));
  return warnings;
}

DataFile readText(const DataRequest &request) {
  auto bytes = readFile(request.path, maxBytes);
  if (!bytes)
    fail(request.path, "cannot read it: " + bytes.error());
  if (StringRef(*bytes).contains('\0'))
    fail(request.path, "it has NUL bytes: save it as UTF-8 text");
  // DuckDB refuses lines that end in different ways, or hold only spaces.
  auto tidy = [](StringRef line) {
    return line.trim().empty() ? StringRef() : line.rtrim('\r');
  };
  *bytes = llvm::join(llvm::map_range(llvm::split(*bytes, '\n'), tidy), "\n");
  std::ranges::replace(*bytes, '\r', '\n');
  StringRef text = *bytes;
  text.consume_front("\xEF\xBB\xBF");

  DataFile file;
  llvm::StringMap<int64_t> ids;
  std::vector<std::string> names;
  auto add = [&](StringRef entry, llvm::function_ref<std::string()> locate) {
    if (file.data.size() == maxEntries)
      fail(locate(), "there are more than 20,000,000 entries");
    Row row{.time = int64_t(1000 * file.data.size()), .weight = 1};
    row.value = request.needsValues ? parseDouble(entry).value_or(NAN) : 0;
    if (!std::isfinite(row.value))
      fail(locate(), quote(entry) +
                         " is not a finite number written like -1234.5" +
                         (request.column.empty()
                              ? "; for CSV or a heading give --column, and for "
                                "OpenMetrics --series"
                              : ""));
    if (request.needsItems) {
      auto [found, isNew] = ids.try_emplace(entry, names.size());
      if (isNew)
        names.push_back(entry.str());
      row.item = found->second;
    }
    file.data.add(row);
  };

  if (request.column.empty()) {
    size_t number = 0;
    for (StringRef line : llvm::split(text, '\n'))
      if (++number; !line.trim().empty())
        add(line.trim(),
            [&] { return request.path + ":" + llvm::utostr(number); });
  } else {
    file.warnings = readColumn(request, text, add);
  }
  if (request.needsItems) {
    file.data.names =
        std::make_shared<std::vector<std::string>>(std::move(names));
    // Points the rows at their texts.
    file.data = file.data.slice(0, file.data.size());
  }
  return file;
}

/// The metric's series follow each other, as if they were one.
DataFile readMetric(const DataRequest &request, const LoadedData &loaded) {
  DataFile file;
  std::set<StringRef> metrics;
  size_t skipped = 0;
  for (auto [index, labels] : llvm::enumerate(loaded.source->series())) {
    auto name = std::ranges::find(labels, metricNameLabel, &Label::first);
    if (name == labels.end())
      continue;
    metrics.insert(name->second);
    if (name->second != request.metric)
      continue;
    auto [times, values, histograms] = loaded.source->samples(index);
    int64_t shift = file.data.size() && !times.empty()
                        ? file.data.times.back() + 1000 - times.front()
                        : 0;
    for (auto [time, value] : llvm::zip(times, values)) {
      if (file.data.size() == maxEntries)
        fail(request.path, "the metric has more than 20,000,000 samples");
      if (std::isfinite(value))
        file.data.add(
            {time + shift, value, std::bit_cast<int64_t>(value + 0.0), 1, 0});
      else
        skipped += !isStaleMarker(value);
    }
  }
  if (!metrics.empty() && !metrics.contains(request.metric))
    fail(request.path,
         "it has no metric " + quote(request.metric) + "; " +
             suggest(request.metric,
                     std::vector<StringRef>(metrics.begin(), metrics.end())));
  if (skipped)
    file.warnings.push_back(
        llvm::formatv("{0}: warning: skipped {1} sample(s) that are not finite",
                      request.path, skipped));
  return file;
}

} // namespace

tl::expected<DataFile, std::string>
readDataFile(const DataRequest &request) try {
  DataFile file =
      request.metric.empty()
          ? readText(request)
          : readMetric(request, orThrow(readOpenMetrics(request.path)));
  if (file.data.size() == 0)
    fail(request.path, "it has no entries");
  return file;
} catch (const BadData &bad) {
  return tl::unexpected(bad.message);
}

} // namespace asap::trials
