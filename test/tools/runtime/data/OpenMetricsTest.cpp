#include "tools/runtime/data/OpenMetrics.h"
#include "tools/runtime/data/SeriesText.h"

#include <filesystem>
#include <fstream>
#include <gmock/gmock.h>
#include <unistd.h>

using namespace asap;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {
class OpenMetrics : public testing::Test {
protected:
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::string write(const std::string &name, const std::string &text) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
    return folder / name;
  }

  /// A line for each series, or the error.
  static std::string readPath(const std::string &path,
                              const DataLimits &limits = {}) {
    auto data = readOpenMetrics(path, limits);
    if (!data)
      return data.error();
    std::string text;
    auto cursor = data->source->replay();
    for (size_t i = 0; i < data->source->series().size(); ++i) {
      text += formatSeries(data->source->series()[i]);
      auto [times, values, histograms] = cursor->pull(i, INT64_MAX);
      for (size_t j = 0; j < times.size(); ++j)
        text += ' ' +
                formatSampleValue(
                    values[j], histograms.empty() ? nullptr : histograms[j]) +
                '@' + std::to_string(times[j]);
      text += '\n';
    }
    return text;
  }

  std::string read(const std::string &text, const DataLimits &limits = {}) {
    return readPath(write("data.om", text), limits);
  }

  std::filesystem::path folder =
      testing::TempDir() + "asap-data-" + std::to_string(getpid());
};

TEST_F(OpenMetrics, ReadsHistogramsInEachNotation) {
  std::string histogram = "{count:3, sum:4.5, [-0.25,0.25]:1, (1,2]:2}";
  EXPECT_EQ(read("{__name__=\"m\"} " + histogram + " 1700000000000\n" +
                 "m 7 1700000001\n"
                 "m {{count:3 sum:4.5 z_bucket:1 z_bucket_w:0.25 offset:1 "
                 "buckets:[2]}} 1700000002\n"
                 "m {count:3,sum:4.5,schema:0,zero_threshold:0.25,zero_count:1,"
                 "positive_spans:[1:1],positive_buckets:[2]} 1700000003\n"),
            "m " + histogram + "@1700000000000 7@1700000001000 " + histogram +
                "@1700000002000 " + histogram + "@1700000003000\n");
}

TEST_F(OpenMetrics, MergesHistogramsOfOverlappingFiles) {
  write("a.om", "m 1 2\nm {{count:3}} 3\n");
  write("b.om", "m {{count:1}} 1\nm {{count:3}} 3\n");
  EXPECT_EQ(readPath(folder),
            "m {count:1, sum:0}@1000 1@2000 {count:3, sum:0}@3000\n");
}

TEST_F(OpenMetrics, TellsCustomBucketsByTheMetricsOtherSamples) {
  auto data = readOpenMetrics(
      write("data.om", "m{a=\"1\"} {count:1, sum:1, (0.5,1]:1} 1\n"
                       "m{a=\"2\"} {count:1, sum:2, (1,2.5]:1} 1\n"));
  ASSERT_TRUE(data) << data.error();
  EXPECT_TRUE(data->source->samples(0).histograms[0]->hasCustomBuckets());
}

TEST_F(OpenMetrics, ReadsADump) {
  EXPECT_EQ(read("up{} 1 1700000000.001\n"
                 "up{} 1e+06 1700000015.000\n"
                 "up{job=\"a\"} -Inf 1700000000.000\n"
                 "http.requests{service.name=\"a\\tb\\u00a0\\x01\"} +Inf 1\n"
                 "# EOF\n"),
            "up 1@1700000000001 1e+06@1700000015000\n"
            "up{job=\"a\"} -Inf@1700000000000\n"
            "{\"http.requests\",\"service.name\"=\"a\\tb\u00a0\\x01\"} "
            "+Inf@1000\n");
}

TEST_F(OpenMetrics, KeepsBytesThatAreNotUtf8Escaped) {
  EXPECT_EQ(read(R"(m{a="\xff"} 1 20)"), "m{a=\"\\xff\"} 1@20000\n");
}

TEST_F(OpenMetrics, ReadsMetadataExemplarsAndQuotedNames) {
  EXPECT_EQ(read("# HELP a Has \"quotes\".\n# TYPE a counter\n# UNIT a s\n"
                 "a_total 1 10 # {trace=\"x\"} 0.5 9\n"
                 "a_total 2 20 st@5\n"
                 R"({"é b","x y"="} \" \\ \n#"} 3 10)"),
            "a_total 1@10000 2@20000\n"
            R"({"é b","x y"="} \" \\ \n#"} 3@10000)"
            "\n");
}

TEST_F(OpenMetrics, SpellingsOfOneSeriesAreOneSeries) {
  EXPECT_EQ(read("m{a=\"1\",b=\"2\"} 1 1\nm 7 1\nmm 8 1\n"
                 "m { b = \"2\", a=\"1\", c=\"\", } 2 2\n"
                 "{__name__=\"m\",a=\"1\",b=\"2\"} 3 3\n"),
            "m{a=\"1\",b=\"2\"} 1@1000 2@2000 3@3000\nm 7@1000\nmm 8@1000\n");
}

TEST_F(OpenMetrics, IgnoresHowTheFileWasSaved) {
  EXPECT_EQ(read("\xEF\xBB\xBFm 1 1\r\n\r\n  m\t2\t2  \r\n# EOF\r\n"
                 "\xEF\xBB\xBFm 2 2\nm 3 3"),
            "m 1@1000 2@2000 3@3000\n");
}

TEST_F(OpenMetrics, ListsEachNaNWithItsPlace) {
  std::string path = write("nan.om", "m 1 1\nm stale 2\nm NaN 3\nm NaN 3\n");
  EXPECT_EQ(readPath(path), "m 1@1000 stale@2000 NaN@3000\n");
  EXPECT_THAT(readOpenMetrics(path)->nans,
              ElementsAre(testing::FieldsAre(0, 3000, 0, 3)));
}

TEST_F(OpenMetrics, NamesTheLineAndTheCause) {
  for (const auto &[line, cause] :
       std::vector<std::pair<std::string, std::string>>{
           {"m 1", "no timestamp"},
           {"m 1 # {a=\"b\"} 1 20", "no timestamp"},
           {"m", "expected a value"},
           {"m 1,5 20", "found '1,5'"},
           {"m 1 1700000000000", "milliseconds"},
           {"m 1 soon", "'soon' is not a time"},
           {"m 1 20 30", "found '30'"},
           {"m 1 9", "out of order: m is at 9 here, and at 10 on line 1"},
           {"m 2 10", "m has two values at 10: 1 and 2"},
           {"m{} {count:1,sum:2,schema:9} 20", "must be -53 or from -4 to 8"},
           {"m {count:1,sum:2 20", "expected a field"},
           {"m {{count:1}} 10", "two values at 10: 1 and {count:1, sum:0}"},
           {"m {count:1, sum:2, (1,2]:1} 20", "ends at a power of 2"},
           {"m{a=b} 1 20", "in double quotes"},
           {"m{a=\"b} 1 20", "no closing quote"},
           {"m{a=\"b\" 1 20", "expected ',' or '}'"},
           {"m{a=\"\\q\"} 1 20", "an escape"},
           {"m{a=\"1\",a=\"2\"} 1 20", "'a' is given twice"},
           {"{a=\"1\"} 1 20", "no metric name"},
           {"m{a=\"\xe9\"} 1 20", "not UTF-8"},
           {std::string("m\0 1 20", 7), "not UTF-8"},
           {"# one\rm 1 20", "carriage return"},
           {"m,1,20", "expected a series"}})
    EXPECT_THAT(read("m 1 10\n" + line + "\n"),
                AllOf(HasSubstr("data.om:2: error: "), HasSubstr(cause)));
  EXPECT_THAT(read("# EOF\n"), HasSubstr("data.om: error: there are no"));
  EXPECT_THAT(readPath(folder / "absent"), HasSubstr("absent: error: cannot"));
}

TEST_F(OpenMetrics, RefusesWhatIsPastALimit) {
  std::string text = "a 1 1\nb 1 1\nb 1 10\n";
  EXPECT_THAT(read(text, {.lineBytes = 5}), HasSubstr(":3: error: the line"));
  EXPECT_THAT(read(text, {.series = 1}), HasSubstr(":2: error: there are"));
  EXPECT_THAT(read(text, {.samples = 2}), HasSubstr(":3: error: there are"));
  EXPECT_EQ(read(text, {6, 2, 3}), "a 1@1000\nb 1@1000 1@10000\n");
}

TEST_F(OpenMetrics, ReadsLinesAcrossThePiecesOfALargeFile) {
  std::string text = "# " + std::string(200'000, 'x') + "\r\n", expected = "a";
  for (int i = 1; i <= 30'000; ++i) {
    std::string number = std::to_string(i);
    text += "a " + number + " " + number + "\r\n";
    expected += " " + number + "@" + number + "000";
  }
  EXPECT_EQ(read(text), expected + "\n");
  EXPECT_THAT(read(text + "a"), HasSubstr(":30002: error: expected a value"));
}

TEST_F(OpenMetrics, MergesAFolderInTimeOrder) {
  write("10.om", "m 3 3\nm 5 5\n");
  write("9.om", "m 1 1\nm 3 3\nm 4 4\nm 6 6\n");
  write("more/a.om", "m 1 1\nm 2 2\n");
  write(".hidden/notes", "not data");
  EXPECT_EQ(readPath(folder), "m 1@1000 2@2000 3@3000 4@4000 5@5000 6@6000\n");
  write("z.om", "\nm 9 4\n");
  EXPECT_THAT(readPath(folder),
              HasSubstr("z.om:2: error: m has two values at 4: 4 and 9"));
}

TEST(MemorySource, KeepsSamplesInOrderAndPullsEachOnce) {
  MemorySource source;
  size_t series = source.addSeries({{"a", "b"}});
  for (auto [time, value] : {std::pair(30, 3), {10, 1}, {20, 9}, {20, 2}})
    source.add(series, time, value);
  EXPECT_EQ(source.span().first, 10);
  EXPECT_EQ(source.span().last, 30);
  auto cursor = source.replay();
  cursor->skip(series, 10);
  EXPECT_THAT(cursor->pull(series, 29).values, ElementsAre(2));
  EXPECT_THAT(cursor->pull(series, 5).values, ElementsAre());
  EXPECT_THAT(cursor->pull(series, 30).values, ElementsAre(3));
}
} // namespace
