// Checks that each row of the catalog has what its readers need.

#include "dialects/catalog/Functions.h"
#include "dialects/catalog/Measures.h"
#include "passes/frontend/metricsql/Builtins.h"
#include "tools/runtime/exec/metricsql/RollupFunctions.h"
#include "tools/runtime/math/ScalarFunctions.h"
#include "tools/support/Installation.h"

#include <gmock/gmock.h>

namespace asap::catalog {
namespace {

TEST(Catalog, EachNameLeadsToItsOwnRow) {
  auto check = [](auto rows, auto byName, auto bySqlName) {
    for (const auto &row : rows) {
      EXPECT_EQ(&byName(row.name), &row) << row.name;
      if (!row.sql || row.duckDB.names.empty())
        continue;
      for (llvm::StringRef name : llvm::split(row.duckDB.names, ' '))
        EXPECT_EQ(
            &bySqlName(name == "$name" ? row.name : std::string_view(name)),
            &row)
            << row.name;
    }
  };
  check(functions(), function, functionInSql);
  check(measures(), measure, measureInSql);
}

TEST(Catalog, NoLanguageHasTwoFunctionsOfOneName) {
  for (const auto &entry : promql::functions())
    EXPECT_EQ(promql::findFunction(entry.name), &entry) << entry.name;
  for (const auto &entry : metricsql::functions())
    EXPECT_EQ(metricsql::findFunction(entry.name), &entry) << entry.name;
}

TEST(Catalog, AnUnknownNamePromisesNothing) {
  EXPECT_EQ(measure("unknown").traits, 0u);
  EXPECT_EQ(measure("unknown").sign, Measure::AnySign);
  EXPECT_EQ(function("unknown").traits, 0u);
  EXPECT_EQ(function("unknown").failsOn, Function::AnyArgument);
}

TEST(Catalog, AMeasureOfSeriesSaysWhatItReads) {
  using enum Measure::Trait;
  for (const Measure &row : measures()) {
    bool readsSeries =
        row.traits & (OverTime | AcrossSeries | OfHistogram | OfSteps);
    EXPECT_EQ(row.signature.starts_with('v'), readsSeries) << row.name;
    EXPECT_TRUE(readsSeries || row.promql.empty()) << row.name;
  }
}

TEST(Catalog, EachMeasureOfAWindowHasAKernel) {
  for (const Measure &row : measures()) {
    llvm::StringRef unprefixed = llvm::StringRef(row.name).split('_').second;
    if (row.is(Measure::OfSteps) || row.is(Measure::AsInPromQL))
      EXPECT_TRUE(runtime::findRangeFunction(unprefixed)) << row.name;
    else if (row.is(Measure::OverTime) && row.is(Measure::GathersSteps))
      EXPECT_TRUE(runtime::findRollupFunction(unprefixed)) << row.name;
    else if (row.is(Measure::OverTime))
      EXPECT_TRUE(runtime::findRangeFunction(row.name)) << row.name;
  }
}

TEST(Catalog, EachFunctionOfNumbersHasAKernel) {
  for (const Function &row : functions())
    if (row.parameters.starts_with('n'))
      EXPECT_TRUE(runtime::findColumnFunction(row.name)) << row.name;
}

TEST(Catalog, EachBundledStatisticHasARowThatAllowsItsMetric) {
  auto registry = loadFamilies();
  ASSERT_TRUE(registry) << registry.error();
  for (const Family *family : registry->families())
    for (const Family::Statistic &statistic : family->statistics()) {
      const Measure &row = measure(statistic.name);
      EXPECT_EQ(row.name, statistic.name) << family->name();
      if (statistic.metric == ErrorMetric::Rank)
        EXPECT_TRUE(row.is(Measure::HasRankError)) << row.name;
      if (statistic.metric == ErrorMetric::L1 ||
          statistic.metric == ErrorMetric::L2)
        EXPECT_TRUE(row.is(Measure::HasNormError)) << row.name;
    }
}

} // namespace
} // namespace asap::catalog
