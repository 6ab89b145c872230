// Measures the accelerator's memory against a mock upstream, which makes up its
// samples and so holds none. Replies go through JSON, as they do over HTTP.
//
//   asap-serve-scale large [SERIES]   six hours of history, in --memory 1GB
//   asap-serve-scale churn [DAYS]     2,000 series, each replaced every 6 hours

#include "dialects/pre/Duration.h"
#include "test/tools/accelerator/Workload.h"
#include "tools/upstream/Api.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <charconv>
#include <fstream>
#include <re2/re2.h>

using namespace asap;
using namespace asap::server;
using llvm::formatv;

namespace {

/// Slot `s` holds one pod after another, each a counter that lives `lifetime`.
class MockUpstream final : public upstream::Api {
public:
  using Result = tl::expected<upstream::Reply, upstream::Failure>;

  int64_t slots, interval, lifetime, window;
  std::string queryText;
  int64_t now = 1'700'000'000'000;

  Result query(const std::string &text, std::optional<int64_t> at) override {
    int64_t time = at.value_or(now);
    if (text.starts_with("scalar("))
      return upstream::Reply{upstream::ResultType::Scalar, {{{}, {time}, {1}}}};
    if (text.starts_with("count_values("))
      return vectorOf(
          {{"samples", std::to_string(10 * msPerMinute / interval)}}, time,
          double(slots));
    if (text == queryText)
      return vectorOf({}, time, expected(time));
    // No series arrives late.
    if (text.starts_with("present_over_time("))
      return upstream::Reply();
    static const RE2 selector(
        R"re(hits_total(?:\{pod(=~|!~)"(.*)"\})?\[(\d+)ms\])re");
    std::string comparison, pattern;
    int64_t length;
    if (!RE2::FullMatch(text, selector, &comparison, &pattern, &length))
      return tl::unexpected(upstream::Failure{upstream::Failure::Kind::Refused,
                                              "the mock cannot answer " + text,
                                              400});
    RE2 pods(pattern);
    return upstream::parseReply(
        samplesAsJson(time - length, time, [&](const std::string &pod) {
          return comparison.empty() ||
                 RE2::FullMatch(pod, pods) == (comparison == "=~");
        }));
  }

  Result queryRange(const std::string &, int64_t, int64_t, int64_t) override {
    return tl::unexpected(
        upstream::Failure{upstream::Failure::Kind::Refused, "no ranges"});
  }

  tl::expected<Document, upstream::Failure>
  get(const std::string &path, const upstream::Parameters &) override {
    std::string data = "{}";
    if (path == "status/flags")
      data = R"({"storage.tsdb.path":"data"})";
    if (path == "labels")
      data = R"(["pod"])";
    if (path == "label/pod/values") {
      data = "[";
      for (int64_t slot = 0; slot < slots; ++slot)
        data += '"' + podOf(slot, birthOf(slot, now)) + "\",";
      data.back() = ']';
    }
    return Document{"{\"data\":" + data + "}"};
  }

  /// The answer to `queryText`: the samples in the window.
  double expected(int64_t time) const {
    int64_t samples = time / interval - (time - window) / interval;
    return double(slots * samples);
  }

private:
  static upstream::Reply vectorOf(LabelSet labels, int64_t time, double value) {
    return {upstream::ResultType::Vector,
            {{std::move(labels), {time}, {value}}}};
  }
  int64_t birthOf(int64_t slot, int64_t time) const {
    int64_t phase = lifetime / slots * slot;
    return floorToMultiple(time - phase, lifetime) + phase;
  }
  static std::string podOf(int64_t slot, int64_t birth) {
    return "api-" + std::to_string(birth / msPerSecond) + "-" +
           std::to_string(slot);
  }

  std::string samplesAsJson(int64_t start, int64_t end, auto selects) const {
    std::string json =
        R"({"status":"success","data":{"resultType":"matrix","result":[ )";
    auto addNumber = [&](int64_t number) {
      char digits[24];
      json.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
    };
    end = std::min(end, now);
    for (int64_t slot = 0; slot < slots; ++slot)
      for (int64_t time = floorToMultiple(start, interval) + interval;
           time <= end;) {
        int64_t birth = birthOf(slot, time),
                last = std::min(end, birth + lifetime - 1);
        std::string pod = podOf(slot, birth);
        if (!selects(pod)) {
          time = floorToMultiple(last, interval) + interval;
          continue;
        }
        json +=
            R"({"metric":{"__name__":"hits_total","code":"200","job":"api",)"
            R"("namespace":"production","pod":")" +
            pod + R"("},"values":[)";
        for (; time <= last; time += interval) {
          uint64_t scrape = (time - birth) / interval;
          json += '[';
          addNumber(time / msPerSecond);
          json += ",\"";
          addNumber(int64_t(100 * scrape +
                            ((scrape + slot) * 0x9e3779b97f4a7c15 >> 58)));
          json += "\"],";
        }
        json.back() = ']';
        json += "},";
      }
    json.back() = ']';
    return json + "}}";
  }
};

/// A line of /proc/self/status, in MB.
double megabytesOf(const std::string &field) {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word;)
    if (word == field + ":")
      status >> kilobytes;
  return kilobytes * 1024e-6;
}

class Run {
public:
  Run(int64_t series, int64_t interval, int64_t lifetime) {
    mock.slots = series;
    mock.interval = interval;
    mock.lifetime = lifetime;
    mock.window = 6 * msPerHour;
    mock.queryText = "sum(count_over_time(hits_total[6h]))";
    if (llvm::sys::fs::createUniqueDirectory("asap-scale", folder))
      llvm::report_fatal_error("cannot make a folder for the state");
    accelerator = accelerate(
        {{mock.queryText}, {"sum by (code) (rate(hits_total[6h]))"}}, mock,
        {.stateFolder = folder.str().str(),
         .memoryBytes = 1'000'000'000,
         .auditShare = 0,
         .steadyClock = [this] { return mock.now; }});
    advance(0);
  }
  ~Run() { std::ignore = llvm::sys::fs::remove_directories(folder); }

  /// Whether the answer after `ms` more comes from the plan, and is right.
  bool advance(int64_t ms) {
    mock.now += ms;
    while (accelerator->maintain().count() == 0) {
    }
    auto answer = accelerator->answer({mock.queryText, mock.now});
    if (answer &&
        answer->reply.series.at(0).values.at(0) == mock.expected(mock.now))
      return true;
    llvm::errs() << "no right answer from the plan: "
                 << (answer ? "it differs" : answer.error().reason) << '\n';
    return false;
  }

  void printRow(const std::string &name) {
    Status status = accelerator->status();
    llvm::outs() << formatv(
        "| {0} | {1:N} | {2:F0} MB | {3:F0} MB | {4:F0} MB | {5:F0} MB |\n",
        name, status.feeds.empty() ? 0 : status.feeds[0].series,
        double(status.sampleBytes) * 1e-6, double(status.diskBytes) * 1e-6,
        megabytesOf("VmRSS"), megabytesOf("VmHWM"));
  }

private:
  MockUpstream mock;
  llvm::SmallString<128> folder;
  std::unique_ptr<Accelerator> accelerator;
};

} // namespace

int main(int argc, char **argv) {
  llvm::StringRef mode = argc > 1 ? argv[1] : "";
  int64_t size = mode == "large" ? 100'000 : 7;
  if ((mode != "large" && mode != "churn") ||
      (argc > 2 &&
       (llvm::StringRef(argv[2]).getAsInteger(10, size) || size < 1))) {
    llvm::errs() << "usage: asap-serve-scale large [SERIES] | churn [DAYS]\n";
    return 2;
  }
  llvm::outs() << "| After | Series | State in memory | In files | Resident | "
                  "Peak resident |\n"
                  "| --- | ---: | ---: | ---: | ---: | ---: |\n";
  if (mode == "large") {
    Run run(size, 15 * msPerSecond, 1000 * msPerDay);
    for (int minute = 0; minute < 5; ++minute)
      if (!run.advance(msPerMinute))
        return 1;
    run.printRow("filling, and five requests");
    return 0;
  }
  Run run(2000, msPerMinute, 6 * msPerHour);
  for (int64_t day = 1; day <= size; ++day) {
    for (int64_t ms = 0; ms < msPerDay; ms += 5 * msPerMinute)
      if (!run.advance(5 * msPerMinute))
        return 1;
    run.printRow("day " + std::to_string(day));
  }
  return 0;
}
