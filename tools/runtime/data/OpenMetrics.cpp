#include "tools/runtime/data/OpenMetrics.h"

#include "dialects/support/Text.h"
#include "dialects/support/Time.h"
#include "tools/runtime/data/DumpedHistograms.h"
#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/histogram/Text.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>

using llvm::formatv;
using llvm::StringRef;

namespace asap {
namespace {
using Status = tl::expected<void, std::string>;

template <typename... Args>
tl::unexpected<std::string> fail(const char *format, Args &&...args) {
  return tl::unexpected(formatv(format, std::forward<Args>(args)...).str());
}

bool isBlank(char c) { return c == ' ' || c == '\t'; }

StringRef dropBlanks(StringRef text) {
  while (!text.empty() && isBlank(text.front()))
    text = text.drop_front();
  return text;
}

/// Takes a word and the blanks after it.
StringRef takeWord(StringRef &rest) {
  StringRef word =
      rest.take_front(std::ranges::find_if(rest, isBlank) - rest.begin());
  rest = dropBlanks(rest.drop_front(word.size()));
  return word;
}

struct Position {
  size_t file = 0;
  size_t line = 0;
};

struct Sample {
  int64_t time = 0;
  double value = 0;
  HistogramPtr histogram;
  Position position;
};

/// `promtool tsdb dump` gives the name as a label, and times in milliseconds.
tl::expected<int64_t, std::string> parseTimestamp(StringRef text,
                                                  StringRef series) {
  auto time = parseUnixSeconds(text);
  if (int64_t ms = 0; !time && series.starts_with("{") &&
                      series.contains("__name__=") &&
                      !text.getAsInteger(10, ms) && std::abs(double(ms)) < 1e14)
    return ms;
  return time;
}

class Reader {
public:
  Reader(std::vector<std::string> files, const DataLimits &limits)
      : files(std::move(files)), limits(limits) {}

  Status readFiles();
  LoadedData takeData();
  size_t sampleCount() const { return samples; }

private:
  struct SeriesState {
    Sample previous;
    Position firstHistogram;
    /// Samples that are not after all those of earlier files.
    std::vector<Sample> late;
  };

  Status readFile(const std::string &path);
  Status readLine(StringRef line);
  void readComment(StringRef text);
  Status readSample(StringRef line);
  Status takeSeries(StringRef &line);
  Status takeValue(StringRef &line, Sample &sample) const;
  Status add(const Sample &sample);
  Status mergeLate(size_t series);
  Status checkRepeat(size_t series, const Sample &sample,
                     const Sample &earlier) const;
  std::string locate(Position at) const {
    return formatv("{0}:{1}", files[at.file], at.line);
  }
  Status failHere(const std::string &cause) const {
    return fail("{0}: error: {1}", locate(position), cause);
  }

  std::vector<std::string> files;
  DataLimits limits;
  std::unique_ptr<MemorySource> source = std::make_unique<MemorySource>();
  std::vector<SeriesState> states;
  std::map<std::string, std::string> types;
  /// Each spelling of a series is parsed once.
  llvm::StringMap<size_t> spellings;
  StringRef currentSpelling;
  size_t current = 0;
  Position position;
  size_t samples = 0;
  std::vector<LoadedData::NaN> nans;
};

Status Reader::readFiles() {
  for (size_t file = 0; file < files.size(); ++file) {
    position = {file, 0};
    if (Status status = readFile(files[file]); !status)
      return status;
  }
  for (size_t series = 0; series < states.size(); ++series)
    if (Status status = mergeLate(series); !status)
      return failHere(status.error());
  if (std::optional<size_t> unclear = settleDumpedLayouts(*source)) {
    position = states[*unclear].firstHistogram;
    return failHere("every bucket of this metric ends at a power of 2, which "
                    "fits both exponential and custom buckets: write its "
                    "samples with their schema, as in {{schema:0 count:3 "
                    "sum:4.5 buckets:[1 2]}}");
  }
  return {};
}

/// Holds only a piece of the text at a time, since it is several times the size
/// of its samples.
Status Reader::readFile(const std::string &path) {
  constexpr size_t pieceBytes = size_t{1} << 16;
  std::ifstream in(path, std::ios::binary);
  std::string text;
  while (in) {
    size_t kept = text.size();
    text.resize(kept + pieceBytes);
    text.resize(kept + in.read(&text[kept], pieceBytes).gcount());
    StringRef rest = text;
    while (!rest.empty()) {
      StringRef line = rest.split('\n').first;
      // The next piece has the rest of an unfinished line.
      if (in && line.size() == rest.size() && line.size() <= limits.lineBytes)
        break;
      ++position.line;
      if (Status status = readLine(line); !status)
        return failHere(status.error());
      rest = rest.substr(line.size() + 1);
    }
    text.erase(0, text.size() - rest.size());
  }
  if (!in.eof())
    return fail("{0}: error: cannot read: {1}", path,
                std::generic_category().message(errno));
  return {};
}

Status Reader::readLine(StringRef line) {
  if (line.size() > limits.lineBytes)
    return fail("the line is longer than the limit of {0} bytes",
                limits.lineBytes);
  // Concatenated files have a byte order mark, or `# EOF`, in the middle.
  line.consume_front("\xEF\xBB\xBF");
  line = dropBlanks(line.rtrim('\r'));
  if (line.contains('\0'))
    return fail("this is not UTF-8 text: unpack or convert the file first");
  if (line.contains('\r'))
    return fail("a carriage return is inside the line: lines must end with "
                "LF or CRLF");
  if (line.consume_front("#"))
    readComment(dropBlanks(line));
  else if (!line.empty())
    return readSample(line);
  return {};
}

void Reader::readComment(StringRef text) {
  if (takeWord(text) != "TYPE")
    return;
  StringRef family = takeWord(text).trim('"'), type = takeWord(text);
  std::string &known = types.try_emplace(family.str(), type).first->second;
  if (known != type)
    known.clear();
}

Status Reader::takeSeries(StringRef &line) {
  // A dump lists one series after another, so most lines repeat the last.
  if (!currentSpelling.ends_with("}") || !line.starts_with(currentSpelling)) {
    StringRef text = line.take_front(seriesTextLength(line));
    auto [entry, isNew] = spellings.try_emplace(text);
    if (isNew) {
      auto labels = parseSeries(text);
      if (!labels)
        return tl::unexpected(labels.error());
      if (std::ranges::find(*labels, metricNameLabel, &Label::first) ==
          labels->end())
        return fail("{0} has no metric name", quote(text));
      entry->second = source->addSeries(*labels);
      states.resize(source->series().size());
      if (states.size() > limits.series)
        return fail("there are more series than the limit of {0}",
                    limits.series);
    }
    currentSpelling = entry->first();
    current = entry->second;
  }
  line = dropBlanks(line.drop_front(currentSpelling.size()));
  return {};
}

Status Reader::takeValue(StringRef &line, Sample &sample) const {
  if (line.starts_with("{")) {
    std::string_view rest = line;
    auto histogram = takeHistogram(rest);
    if (!histogram)
      return fail("in the histogram of {0}: {1}", quote(currentSpelling),
                  histogram.error());
    sample.value = histogramMarker();
    sample.histogram = shareHistogram(std::move(*histogram));
    line = dropBlanks(rest);
    return {};
  }
  StringRef text = takeWord(line);
  std::optional<double> value = parseSampleValue(text);
  if (!value)
    return fail("expected a number as the value of {0}, found {1}",
                quote(currentSpelling), quote(text));
  sample.value = *value;
  return {};
}

Status Reader::readSample(StringRef line) {
  if (Status status = takeSeries(line); !status)
    return status;
  if (line.empty())
    return fail("expected a value and a timestamp after {0}",
                quote(currentSpelling));
  Sample sample{.position = position};
  if (Status status = takeValue(line, sample); !status)
    return status;
  if (line.empty() || line.front() == '#')
    return fail("the sample has no timestamp: each needs one in Unix seconds, "
                "as `promtool tsdb dump-openmetrics` writes it");
  auto time = parseTimestamp(takeWord(line), currentSpelling);
  if (!time)
    return fail("the timestamp {0}", time.error());
  // An exemplar follows `#`, and a start timestamp `st@`. Queries read neither.
  if (line.starts_with("st@"))
    takeWord(line);
  if (!line.empty() && line.front() != '#')
    return fail("expected the end of the line after the timestamp, found {0}",
                quote(line));
  sample.time = *time;
  return add(sample);
}

Status Reader::add(const Sample &sample) {
  SeriesState &state = states[current];
  const Sample &previous = state.previous;
  if (previous.position.line != 0 && previous.position.file == position.file) {
    if (sample.time == previous.time)
      return checkRepeat(current, sample, previous);
    if (sample.time < previous.time)
      return fail("the sample is out of order: {0} is at {1} here, and at {2} "
                  "on line {3}",
                  formatSeries(source->series()[current]),
                  formatUnixSeconds(sample.time),
                  formatUnixSeconds(previous.time), previous.position.line);
  }
  if (++samples > limits.samples)
    return fail("there are more samples than the limit of {0}", limits.samples);
  if (sample.histogram && state.firstHistogram.line == 0)
    state.firstHistogram = position;
  if (std::isnan(sample.value) && !isStaleMarker(sample.value) &&
      !sample.histogram)
    nans.push_back({current, sample.time, position.file, position.line});

  state.previous = sample;
  std::span<const int64_t> times = source->samples(current).times;
  if (times.empty() || sample.time > times.back())
    source->add(current, sample.time, sample.value, sample.histogram);
  else
    state.late.push_back(sample);
  return {};
}

Status Reader::checkRepeat(size_t series, const Sample &sample,
                           const Sample &earlier) const {
  if (sample.histogram && earlier.histogram
          ? *sample.histogram == *earlier.histogram
          : std::bit_cast<uint64_t>(sample.value) ==
                std::bit_cast<uint64_t>(earlier.value))
    return {};
  return fail("{0} has two values at {1}: {2} and {3}",
              formatSeries(source->series()[series]),
              formatUnixSeconds(sample.time),
              formatSampleValue(earlier.value, earlier.histogram),
              formatSampleValue(sample.value, sample.histogram));
}

Status Reader::mergeLate(size_t series) {
  std::vector<Sample> late = std::move(states[series].late);
  if (late.empty())
    return {};
  std::ranges::sort(late, {}, [](const Sample &sample) {
    return std::pair(sample.time, sample.position.file);
  });
  SampleRun held = source->samples(series);
  std::vector<int64_t> times;
  std::vector<double> values;
  std::vector<HistogramPtr> histograms;
  Sample last;
  auto append = [&](const Sample &sample) {
    times.push_back(sample.time);
    values.push_back(sample.value);
    if (states[series].firstHistogram.line != 0)
      histograms.push_back(sample.histogram);
    last = sample;
  };
  size_t next = 0;
  auto copyHeldUntil = [&](int64_t time) {
    for (; next < held.times.size() && held.times[next] <= time; ++next)
      append({held.times[next], held.values[next],
              held.histograms.empty() ? nullptr : held.histograms[next]});
  };
  for (const Sample &sample : late) {
    copyHeldUntil(sample.time);
    position = sample.position;
    if (times.empty() || times.back() < sample.time)
      append(sample);
    else if (Status same = checkRepeat(series, sample, last); !same)
      return fail("{0}; the first is in another file", same.error());
  }
  copyHeldUntil(INT64_MAX);
  source->assign(series, std::move(times), std::move(values),
                 std::move(histograms));
  return {};
}

LoadedData Reader::takeData() {
  return {std::move(source), std::move(types), std::move(nans),
          std::move(files)};
}

tl::expected<std::vector<std::string>, std::string>
listFiles(const std::string &path) {
  std::error_code error;
  if (!std::filesystem::is_directory(path, error))
    return std::vector{path};
  std::vector<std::string> files;
  for (std::filesystem::recursive_directory_iterator entry(path, error), end;
       !error && entry != end; entry.increment(error)) {
    // A file that cannot be examined is listed, and reported when it is read.
    std::error_code unexamined;
    if (entry->path().filename().string().starts_with('.'))
      entry.disable_recursion_pending();
    else if (entry->is_regular_file(unexamined) || unexamined)
      files.push_back(entry->path());
  }
  if (error)
    return fail("{0}: error: cannot read: {1}", path, error.message());
  std::ranges::sort(files);
  return files;
}
} // namespace

tl::expected<LoadedData, std::string>
readOpenMetrics(const std::string &path, const DataLimits &limits) {
  auto files = listFiles(path);
  if (!files)
    return tl::unexpected(files.error());
  Reader reader(std::move(*files), limits);
  if (Status status = reader.readFiles(); !status)
    return tl::unexpected(status.error());
  if (reader.sampleCount() == 0)
    return fail("{0}: error: there are no samples", path);
  return reader.takeData();
}

} // namespace asap
