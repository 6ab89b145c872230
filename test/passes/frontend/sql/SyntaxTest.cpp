#include "passes/frontend/sql/Interval.h"
#include "passes/frontend/sql/Table.h"

#include <gtest/gtest.h>

using namespace asap::sql;
using Keys = std::vector<std::vector<unsigned>>;

TEST(SqlScript, SplitsOnlyAtRealSemicolons) {
  llvm::StringRef script = "-- é;\r\nCREATE TEMP TABLE t (a int);;\n"
                           "/* ; */ SELECT ';', \";\" ; INSERT nonsense -- ;";
  auto statements = split(script);
  ASSERT_TRUE(statements);
  ASSERT_EQ(statements->size(), 3U);
  EXPECT_EQ((*statements)[0].kind, Statement::Kind::CreateTable);
  EXPECT_EQ((*statements)[1].kind, Statement::Kind::Query);
  EXPECT_EQ((*statements)[1].text, "SELECT ';', \";\"");
  EXPECT_EQ((*statements)[1].position, script.find("SELECT"));
  EXPECT_EQ((*statements)[2].kind, Statement::Kind::Other);
  EXPECT_EQ(split("SELECT 'é'; SELECT 'a").error().position, 20U);
}

TEST(SqlTable, KeepsOnlyKeysThatCannotRepeat) {
  auto table = parseCreateTable(
      "CREATE TABLE s.Hits (Id int, Name text NOT NULL UNIQUE, f float UNIQUE, "
      "d double, p decimal, PRIMARY KEY (d, ID))");
  ASSERT_TRUE(table);
  EXPECT_EQ(table->name, "s.Hits");
  EXPECT_EQ(table->keys, (Keys{{1}, {0, 3}}));
  EXPECT_FALSE(table->columns[0].nullable);
  EXPECT_EQ(table->columns[1].name, "Name");
  EXPECT_EQ(table->columns[2].type.kind, DataType::Kind::Float);
  EXPECT_EQ(table->columns[3].type.kind, DataType::Kind::Double);
  EXPECT_EQ(table->columns[4].type.scale, 3U);
}

TEST(SqlTable, BlamesTheRightPlaceInAColumnList) {
  EXPECT_TRUE(parseColumns("a int -- last"));
  EXPECT_EQ(parseColumns("a int, A text").error().position, 7U);
  EXPECT_EQ(parseColumns("a int, b blob").error().position, 9U);
  EXPECT_EQ(parseColumns("a int, b").error().position, 8U);
  EXPECT_FALSE(parseColumns("a int); CREATE TABLE u (b int"));
  EXPECT_FALSE(parseColumns(""));
}

TEST(SqlInterval, RefusesWhatItCannotReadExactly) {
  for (const char *text : {"", "5", "day", "1.5 days", "0.5 us", "1 day ago",
                           "1:2:3:4", "3000000000 days", "9999999999999 hours"})
    EXPECT_FALSE(parseInterval(text)) << text;
  EXPECT_EQ(parseInterval("1.5 Hours -1s").value_or(Interval()).microseconds,
            5'399'000'000);
}
