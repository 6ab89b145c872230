#include "test/tools/promql-test/Script.h"

#include "dialects/pre/Duration.h"
#include "dialects/support/Text.h"
#include "tools/runtime/data/SeriesText.h"
#include "tools/runtime/histogram/Arithmetic.h"
#include "tools/runtime/histogram/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <re2/re2.h>

using llvm::StringRef;

namespace asap::test {
namespace {
using Status = tl::expected<void, std::string>;

constexpr size_t maxSlots = 1'000'000;

tl::unexpected<std::string> expected(StringRef what, StringRef found) {
  return tl::unexpected("expected " + what.str() + ", found " + quote(found));
}

StringRef takeWord(StringRef &rest) {
  auto [word, after] = llvm::getToken(rest);
  rest = after.ltrim();
  return word;
}

/// Takes `keyword` and a duration.
Status takeDuration(StringRef &rest, StringRef keyword, int64_t &ms) {
  if (StringRef word = takeWord(rest); word != keyword)
    return expected("'" + keyword.str() + "'", word);
  return parseDuration(takeWord(rest)).map([&](int64_t read) { ms = read; });
}

Status takeGrid(StringRef &rest, Grid &grid) {
  for (auto [keyword, ms] : {std::pair("from", &grid.start),
                             {"to", &grid.end},
                             {"step", &grid.step}})
    if (Status status = takeDuration(rest, keyword, *ms); !status)
      return status;
  if (grid.step == 0 || grid.end < grid.start)
    return tl::unexpected<std::string>("the times must run forwards");
  return {};
}

/// Takes one item of a series, in which a histogram may hold blanks.
StringRef takeItem(StringRef &rest) {
  size_t end = 0;
  for (int depth = 0;
       end < rest.size() && (depth > 0 || !llvm::isSpace(rest[end])); ++end)
    depth += (rest[end] == '{') - (rest[end] == '}');
  StringRef item = rest.take_front(end);
  rest = rest.drop_front(end).ltrim();
  return item;
}

/// A histogram and `more` after it, each a step from the last if one is given.
Status expandHistograms(std::string_view text, size_t more, SeriesLine &line) {
  auto next = takeHistogram(text);
  if (!next)
    return tl::unexpected(next.error());
  std::optional<Histogram> step;
  bool falls = text.starts_with('-');
  if (falls || text.starts_with('+')) {
    auto read = takeHistogram(text = text.substr(1));
    if (!read)
      return tl::unexpected(read.error());
    step = std::move(*read);
  }
  if (!text.empty())
    return expected("the end of the histogram", text);
  for (size_t i = 0; i <= more; ++i) {
    line.slots.push_back({.histogram = shareHistogram(*next)});
    if (step && !(falls ? subtract : add)(*next, *step, {}))
      return tl::unexpected<std::string>("the step has other buckets");
  }
  return {};
}

/// `_x3` is three gaps, but `1x3` and `1+2x3` are a value and three more.
Status expand(StringRef item, SeriesLine &line) {
  auto [head, countText] = item.rsplit('x');
  size_t count = 0;
  bool repeats = !countText.getAsInteger(10, count);
  if (!repeats)
    head = item;
  if (count >= maxSlots || line.slots.size() + count >= maxSlots)
    return expected("at most a million values", item);
  auto fill = [&](size_t times, bool isMissing) {
    line.slots.insert(line.slots.end(), times, {isMissing});
    return Status();
  };
  if (head == "_")
    return fill(repeats ? count : 1, /*isMissing=*/true);
  if (head.starts_with("{{"))
    return expandHistograms(head, count, line);
  if (line.startTimes)
    return fill(count + 1, /*isMissing=*/false);

  std::optional<double> value = parseSampleValue(head), step = 0;
  static const RE2 progression("(.*[^eE])([+-].+)");
  std::string first, increment;
  if (!value && repeats &&
      RE2::FullMatch(head.str(), progression, &first, &increment)) {
    value = parseSampleValue(first);
    step = parseSampleValue(increment);
  }
  if (!value || !step)
    return expected("a value such as 1, 1+2x3, _ or stale", item);
  for (size_t i = 0; i <= count; ++i) {
    line.slots.push_back({.value = *value});
    // Adding even 0 would turn a stale marker into a plain NaN.
    if (*step != 0)
      *value += *step;
  }
  return {};
}

Status addSeries(StringRef text, std::vector<SeriesLine> &lines) {
  SeriesLine &line = lines.emplace_back();
  StringRef name = text.take_front(seriesTextLength(text));
  text = text.drop_front(name.size());
  line.startTimes = name.consume_back("@st") || text.consume_front("@st");
  auto labels = parseSeries(name);
  if (!labels)
    return tl::unexpected(labels.error());
  line.labels = std::move(*labels);
  for (text = text.ltrim(); !text.empty() && !text.starts_with("#");)
    if (Status status = expand(takeItem(text), line); !status)
      return status;
  return {};
}

Status readString(StringRef text, Eval &eval) {
  if (text.size() >= 2 && text.starts_with("`") && text.ends_with("`")) {
    eval.string = text.drop_front().drop_back().str();
    return {};
  }
  // It has the escapes of a label value.
  return parseSeries("{s=" + text.str() + "}").map([&](const LabelSet &read) {
    eval.string = read.empty() ? "" : read.front().second;
  });
}

Status addExpectation(StringRef text, Eval &eval) {
  StringRef rest = text;
  if (takeWord(rest) != "expect") {
    if (std::optional<double> number = parseSampleValue(text)) {
      eval.scalar = number;
      return {};
    }
    Status status = addSeries(text, eval.series);
    if (status && !eval.isRange && !eval.window &&
        eval.series.back().slots.size() != 1)
      return expected("a series and one value", text);
    return status;
  }
  StringRef what = takeWord(rest);
  if (what == "string")
    return readString(rest, eval);
  if (what == "range" && takeWord(rest) == "vector")
    return takeGrid(rest, eval.window.emplace());
  eval.fails |= what == "fail";
  eval.ordered |= what == "ordered";
  // Results carry no annotations, so those are not checked.
  if (!llvm::is_contained(
          {"fail", "ordered", "warn", "info", "no_warn", "no_info"}, what))
    return expected("fail, ordered, string, range vector or an annotation",
                    what);
  return {};
}

Status startCommand(StringRef text, size_t line,
                    std::vector<Command> &commands) {
  StringRef rest = text;
  StringRef verb = takeWord(rest);
  if (text == "clear") {
    commands.emplace_back(Clear());
    return {};
  }
  if (verb == "load" || verb == "load_with_nhcb")
    return parseDuration(rest).map([&](int64_t interval) {
      commands.emplace_back(Load{interval, verb != "load"});
    });
  if (!llvm::is_contained(
          {"eval", "eval_fail", "eval_ordered", "eval_warn", "eval_info"},
          verb))
    return expected("load, clear or eval", text);

  Eval eval{.line = line,
            .fails = verb == "eval_fail",
            .ordered = verb == "eval_ordered"};
  StringRef mode = takeWord(rest);
  eval.isRange = mode == "range";
  if (!eval.isRange && mode != "instant")
    return expected("instant or range", mode);
  Status status = eval.isRange ? takeGrid(rest, eval.times)
                               : takeDuration(rest, "at", eval.times.start);
  if (!eval.isRange)
    eval.times.end = eval.times.start;
  eval.query = rest.str();
  commands.emplace_back(std::move(eval));
  return status;
}
} // namespace

tl::expected<std::vector<Command>, std::string>
parseScript(std::string_view text) {
  std::vector<Command> commands;
  StringRef rest = text;
  rest.consume_front("\xEF\xBB\xBF");
  // A blank line or a comment ends the lines that belong to a command.
  bool inBlock = false;
  for (size_t number = 1; !rest.empty(); ++number) {
    auto [raw, after] = rest.split('\n');
    rest = after;
    StringRef line = raw.trim();
    Status status;
    if (line.empty() || line.starts_with("#")) {
      inBlock = false;
    } else if (!inBlock) {
      status = startCommand(line, number, commands);
      inBlock = line != "clear";
    } else if (auto *load = std::get_if<Load>(&commands.back())) {
      status = addSeries(line, load->series);
    } else {
      status = addExpectation(line, std::get<Eval>(commands.back()));
    }
    if (!status)
      return tl::unexpected(std::to_string(number) +
                            ": error: " + status.error());
  }
  return commands;
}

} // namespace asap::test
