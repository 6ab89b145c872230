#include "tools/families/DataFile.h"

#include "tools/families/Records.h"
#include "tools/input/Messages.h"
#include "tools/runtime/data/OpenMetrics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <charconv>
#include <cmath>
#include <set>

using llvm::StringRef;

namespace asap::trials {
namespace {

constexpr size_t maxBytes = size_t(1) << 30, maxEntries = 20'000'000;

double parseValue(StringRef text, size_t line, bool inColumn) {
  StringRef digits = text;
  if (!digits.starts_with("+-"))
    digits.consume_front("+");
  double value = 0;
  auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error == std::errc() && end == digits.end() && std::isfinite(value))
    return value;
  throw BadData{line, input::quote(text) +
                          " is not a finite number written like -1234.5" +
                          (inColumn ? ""
                                    : "; for CSV or a heading give --column, "
                                      "and for OpenMetrics --series")};
}

DataFile readText(const DataRequest &request) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(request.path);
  if (!buffer)
    throw BadData{0, "cannot read it: " + buffer.getError().message()};
  StringRef text = (*buffer)->getBuffer();
  if (text.size() > maxBytes)
    throw BadData{0, "it is larger than 1 GiB"};
  if (text.contains('\0'))
    throw BadData{0, "it has NUL bytes: save it as UTF-8 text"};
  text.consume_front("\xEF\xBB\xBF");

  bool isCsv = !request.column.empty();
  Records records =
      isCsv ? findHeader(text, request.column) : Records(text, std::nullopt);
  std::vector<std::string> header = records.fields;
  size_t index = findColumn(header, request.column);
  size_t width = isCsv ? header.size() : 1, blanks = 0, totalLine = 0;

  Dataset data;
  llvm::StringMap<int64_t> ids;
  std::vector<std::string> names;
  while (records.next()) {
    std::vector<std::string> &fields = records.fields;
    if (fields == header)
      continue;
    while (fields.size() > width && fields.back().empty())
      fields.pop_back();
    if (fields.size() > width || fields.size() <= index)
      throw BadData{records.line,
                    llvm::formatv("the row has {0} fields, and the header {1}",
                                  fields.size(), width)};
    const std::string &entry = fields[index];
    if (entry.empty()) {
      ++blanks;
      continue;
    }
    if (data.size() == maxEntries)
      throw BadData{records.line, "there are more than 20,000,000 entries"};
    Row row{.time = int64_t(1000 * data.size()), .weight = 1};
    if (request.needsValues)
      row.value = parseValue(entry, records.line, isCsv);
    if (request.needsItems) {
      auto [found, isNew] = ids.try_emplace(entry, names.size());
      if (isNew)
        names.push_back(entry);
      row.item = found->second;
    }
    data.add(row);
    bool isTotal =
        index > 0 && StringRef(fields[0]).starts_with_insensitive("total");
    totalLine = isTotal ? records.line : 0;
  }
  if (request.needsItems) {
    data.names = std::make_shared<std::vector<std::string>>(std::move(names));
    data = data.slice(0, data.size()); // Points the rows at their texts.
  }
  DataFile file{std::move(data)};
  if (totalLine)
    file.warnings.push_back(
        llvm::formatv("{0}:{1}: warning: the last row looks like a total, and "
                      "was read as data",
                      request.path, totalLine));
  if (blanks)
    file.warnings.push_back(llvm::formatv(
        "{0}: warning: skipped {1} empty cell(s)", request.path, blanks));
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
    auto [times, values] = loaded.source->samples(index);
    int64_t shift = file.data.size() && !times.empty()
                        ? file.data.times.back() + 1000 - times.front()
                        : 0;
    for (auto [time, value] : llvm::zip(times, values)) {
      if (file.data.size() == maxEntries)
        throw BadData{0, "the metric has more than 20,000,000 samples"};
      if (std::isfinite(value))
        file.data.add(
            {time + shift, value, std::bit_cast<int64_t>(value + 0.0), 1, 0});
      else
        skipped += !isStaleMarker(value);
    }
  }
  if (!metrics.empty() && !metrics.contains(request.metric))
    throw BadData{0, "it has no metric " + input::quote(request.metric) + "; " +
                         input::suggest(request.metric,
                                        std::vector<StringRef>(metrics.begin(),
                                                               metrics.end()))};
  if (skipped)
    file.warnings.push_back(
        llvm::formatv("{0}: warning: skipped {1} sample(s) that are not finite",
                      request.path, skipped));
  return file;
}

} // namespace

tl::expected<DataFile, std::string>
readDataFile(const DataRequest &request) try {
  tl::expected<DataFile, std::string> file =
      request.metric.empty()
          ? readText(request)
          : readOpenMetrics(request.path).map([&](const LoadedData &loaded) {
              return readMetric(request, loaded);
            });
  if (file && file->data.size() == 0)
    throw BadData{0, "it has no entries"};
  return file;
} catch (const BadData &bad) {
  return tl::unexpected(request.path +
                        (bad.line ? ":" + std::to_string(bad.line) : "") +
                        ": error: " + bad.cause);
}

} // namespace asap::trials
