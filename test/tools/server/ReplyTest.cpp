#include "tools/runtime/histogram/Histogram.h"
#include "tools/server/ReplyText.h"

using namespace asap;
using namespace asap::upstream;
using testing::ElementsAre;
using Kind = Failure::Kind;

static std::string replyOf(const std::string &type, const std::string &result,
                           const std::string &more = "") {
  return R"({"status":"success","data":{"resultType":")" + type +
         R"(","result":)" + result + "}" + more + "}";
}

static std::string matrixOf(const std::string &members) {
  return replyOf("matrix", R"([{"metric":{},)" + members + "}]");
}

static std::optional<Kind> failureOf(const std::string &json,
                                     int status = 200) {
  auto reply = parseReply(json, status);
  return reply ? std::nullopt : std::optional(reply.error().kind);
}

static const std::string matrix = replyOf(
    "matrix",
    R"([{"metric":{"__name__":"up","path":"a\"b\\é\n"},"values":[[1700000000,"1"],)"
    R"([1700000000.050,"1e-07"],[1700000015.999,"-0"]]},{"metric":{},"values":)"
    R"([[0.001,"NaN"],[1,"+Inf"],[2,"-Inf"],[3,"0.1"],[4,"1e+21"]]}])");

TEST(Reply, IsWrittenAsItWasRead) {
  for (
      const std::string &json :
      {matrix, replyOf("matrix", "[]"), replyOf("scalar", R"([12.5,"3"])"),
       replyOf("string", R"([1,"a\"b"])"),
       replyOf(
           "vector", R"([{"metric":{"a":"b"},"value":[5.100,"2"]}])",
           R"(,"warnings":["PromQL warning: w"],"infos":["PromQL info: i"])")}) {
    auto reply = parseReply(json);
    ASSERT_TRUE(reply) << json;
    EXPECT_EQ(server::writeReply(*reply), json);
  }
  EXPECT_THAT(parseReply(matrix)->series[0].times,
              ElementsAre(1700000000000, 1700000000050, 1700000015999));
}

TEST(Reply, HasSortedLabelsAndNoEmptyOne) {
  auto reply = parseReply(replyOf(
      "vector", R"([{"value":[1,"2"],"metric":{"z":"1","e":"","a":"2"}}])"));
  ASSERT_TRUE(reply);
  EXPECT_EQ(reply->series[0].labels, (LabelSet{{"a", "2"}, {"z", "1"}}));
}

TEST(Reply, PutsHistogramsAmongFloats) {
  auto reply = parseReply(matrixOf(
      R"("values":[[1,"7"],[3,"8"]],"histograms":[[2,{"count":"5","sum":"9",)"
      R"("buckets":[[0,"1","2","2"],[0,"2","4","3"]]}],[4,{"count":"0","sum":"0"}]])"));
  ASSERT_TRUE(reply);
  const Series &series = reply->series[0];
  EXPECT_THAT(series.times, ElementsAre(1000, 2000, 3000, 4000));
  EXPECT_TRUE(isHistogramMarker(series.values[1]));
  EXPECT_EQ(series.values[2], 8);
  ASSERT_THAT(series.histograms, ElementsAre(nullptr, testing::NotNull(),
                                             nullptr, testing::NotNull()));
  EXPECT_EQ(series.histograms[1]->sum, 9);
  EXPECT_EQ(series.histograms[1]->positive.size(), 2U);
}

TEST(Reply, CutAnywhereIsNotWhole) {
  for (size_t size = 0; size < matrix.size(); ++size)
    EXPECT_EQ(failureOf(matrix.substr(0, size)), Kind::Cut) << size;
}

TEST(Reply, WithMissingDataIsPartial) {
  for (const char *more :
       {R"(,"warnings":["remote_read: down"])", R"(,"isPartial":true)"})
    EXPECT_EQ(failureOf(replyOf("vector", "[]", more)), Kind::Partial);
  EXPECT_EQ(failureOf(replyOf("vector", "null", R"(,"isPartial":false)")),
            std::nullopt);
}

TEST(Reply, InAnotherFormIsMalformed) {
  for (const std::string &json :
       {matrixOf(R"("values":[[2,"1"],[1,"1"]])"),
        matrixOf(R"("values":[[1,"1"],[1,"1"]])"),
        matrixOf(R"("values":[[1]])"), matrixOf(R"("values":[[1,"x"]])"),
        matrixOf(R"("values":[[1e300,"1"]])"), matrixOf(R"("values":{})"),
        replyOf("vector", R"([{"metric":{}}])"), replyOf("table", "[]"),
        replyOf("vector", R"([{"metric":{"a":"1","a":"2"},"value":[1,"1"]}])"),
        std::string(R"({"status":"success"})"), std::string("<html>"),
        std::string(100000, '[')})
    EXPECT_EQ(failureOf(json), Kind::Malformed) << json.substr(0, 200);
}

TEST(Reply, SaysWhatKindOfErrorItIs) {
  auto error = [](const std::string &type, const std::string &text) {
    return R"({"status":"error","errorType":")" + type + R"(","error":")" +
           text + "\"}";
  };
  EXPECT_EQ(failureOf(error("execution", "would load too many samples"), 422),
            Kind::TooLarge);
  EXPECT_EQ(failureOf(error("timeout", "query timed out"), 503),
            Kind::TimedOut);
  EXPECT_EQ(failureOf(error("bad_data", "parse error"), 400), Kind::Refused);
  EXPECT_EQ(failureOf("Unauthorized", 401), Kind::Denied);
  EXPECT_EQ(failureOf(matrix, 500), Kind::Refused);
}
