#include "tools/server/Access.h"
#include "tools/server/QueryParameters.h"

using namespace asap::server;

static std::optional<QueryRequest> read(const std::string &form,
                                        bool isRange = false) {
  return readQuery({.method = "GET", .target = "/?" + form}, isRange);
}

TEST(Parameters, TimesAreRoundedAsPrometheusRoundsThem) {
  EXPECT_EQ(read("query=up&time=1700000000.1236")->start, 1700000000124);
  EXPECT_EQ(read("query=up&time=1700000000.9999")->start, 1700000001000);
  EXPECT_EQ(read("query=up&time=2023-11-14T22:13:20.1239Z")->start,
            1700000000123);
  EXPECT_EQ(read("query=up&time=2023-11-15T00:13:20%2B02:00")->start,
            1700000000000);
  EXPECT_EQ(read("query=up&time=")->start, std::nullopt);
}

TEST(Parameters, OfARange) {
  auto query =
      read("query=a+%2B+b&start=10&end=70.5&step=1m30s&timeout=30s", true);
  ASSERT_TRUE(query);
  EXPECT_EQ(query->text, "a + b");
  EXPECT_EQ(std::tuple(*query->start, query->end, query->step),
            std::tuple(10000, 70500, 90000));
  EXPECT_EQ(read("query=up&start=0&end=11000&step=1", true)->step, 1000);
  EXPECT_EQ(read("query=up&step=300s")->step, 0);
}

TEST(Parameters, InDoubtAreLeftToTheUpstream) {
  for (const char *form :
       {"", "query=up&stats=all", "query=up&limit=1",
        "query=up&lookback_delta=1m", "query=up&query=down",
        "query=up&time=now", "query=up&time=-1", "query=up&time=NaN",
        "query=up&time=2023-11-14+22:13:20Z",
        "query=up&time=2023-02-30T00:00:00Z", "query=up&timeout=soon",
        "query=up;time=1", "query=%zz", "query=up%2", "query=up&start=1"})
    EXPECT_FALSE(read(form)) << form;
  for (const char *form :
       {"start=2&end=1&step=1", "start=0&end=11001&step=1",
        "start=0&end=1&step=0", "start=0&end=1&step=1.0005", "start=0&step=1",
        "start=0&end=1", "start=0&end=1&step=1&time=1",
        "start=2023-11-14T22:13:20.0009Z&end=2023-11-14T22:13:20.0001Z&step=1"})
    EXPECT_FALSE(read("query=up&" + std::string(form), true)) << form;
}

TEST(Parameters, ComeFromAFormButNoOtherBody) {
  Request request = {"POST",
                     "/?time=5",
                     {{"content-type", "application/x-www-form-urlencoded"}},
                     "query=up"};
  EXPECT_EQ(readQuery(request, false)->start, 5000);
  request.headers[0].second = "application/json";
  EXPECT_FALSE(readQuery(request, false));
}

TEST(Access, OnlyKnownReadsAreForwarded) {
  for (const char *path :
       {"/api/v1/query", "/api/v1/label/job/values", "/federate",
        "/api/v1/label/service.name/values", "/api/v1/status/buildinfo"})
    EXPECT_TRUE(onlyReads("GET", path)) << path;
  for (const char *path :
       {"/api/v1/write", "/api/v1/otlp/v1/metrics",
        "/api/v1/admin/tsdb/delete_series", "/-/quit", "/-/reload",
        "/api/v1/query/../write", "/api/v1/label/../values", "//api/v1/query",
        "/api/v1/label/%2E%2e/values", "/api/v1/label/a/b/values",
        "/debug/pprof/heap"})
    EXPECT_FALSE(onlyReads("GET", path) || onlyReads("POST", path)) << path;
  EXPECT_TRUE(onlyReads("POST", "/api/v1/series"));
  EXPECT_FALSE(onlyReads("DELETE", "/api/v1/series"));
  EXPECT_FALSE(onlyReads("POST", "/api/v1/rules"));
}

TEST(Access, NeedsOurCredentialsAndNoOthers) {
  Header token = {"Authorization", "Bearer a"}, team = {"X-Team", "1"};
  Identity ours({token, team, {"Host", "prometheus"}}, {"Authorization"});
  EXPECT_TRUE(ours.matches({{"x-team", "1"}, token}));
  EXPECT_FALSE(ours.matches({token}));
  EXPECT_FALSE(ours.matches({team}));
  EXPECT_FALSE(ours.matches({team, {"Authorization", "Bearer b"}}));
  EXPECT_FALSE(ours.matches({token, team, {"X-Team", "2"}}));
  EXPECT_FALSE(ours.matches({token, team, {"X-Scope-OrgID", ""}}));
  EXPECT_TRUE(Identity({}, {}).matches({team}));
  EXPECT_FALSE(Identity({}, {"Authorization"}).matches({token}));
}

TEST(Access, AnUnknownHeaderMayNameAUser) {
  Identity ours({{"X-Team", "1"}}, {"x-mine"});
  EXPECT_FALSE(ours.findUnknown({{"X-Team", "1"},
                                 {"X-Mine", "2"},
                                 {"X-Panel-Id", "3"},
                                 {"Accept", "*/*"}}));
  for (const char *name :
       {"Cookie", "X-Grafana-User", "Cache-Control", "Accept"})
    EXPECT_TRUE(ours.findUnknown({{name, "x"}})) << name;
}

TEST(Access, SavedStateIsNamedForItsTenant) {
  auto nameOf = [](const char *tenant) {
    return fingerprint({"http://localhost", {{"X-Scope-OrgID", tenant}}});
  };
  EXPECT_EQ(nameOf("north"), nameOf("north"));
  EXPECT_NE(nameOf("north"), nameOf("south"));
  EXPECT_THAT(nameOf("north"), testing::Not(testing::HasSubstr("north")));
}
