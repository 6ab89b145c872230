// Checks the prover, and the union and difference of selections, against rows
// that are enumerated and tested one by one.

#include "dialects/asap/coverage/Prover.h"

#include "dialects/asap/Ops.h"
#include "dialects/asap/coverage/Conditions.h"
#include "dialects/pre/Expr.h"
#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <gmock/gmock.h>
#include <random>

namespace asap {
namespace {

using pre::BinaryOperator, pre::ExprAttr, pre::ExprKind;

/// A long double holds every i64 exactly.
struct Datum {
  bool isNull = false, isFloat = false;
  long double number = 0;
  std::string text;
};

Datum datumOf(ExprAttr constant) {
  if (constant.getKind() == ExprKind::Cast) {
    std::string text = constant.getOperands()[0].asText().str();
    if (llvm::isa<pre::DecimalType>(constant.getCastType()))
      return {.number = std::stold(text)};
    // Digits in order of weight compare as the times do.
    llvm::erase_if(text, [](char c) { return !llvm::isDigit(c); });
    text.resize(20, '0');
    return {.text = text};
  }
  if (auto integer = constant.asInteger())
    return {.number = static_cast<long double>(*integer)};
  if (auto number = constant.asNumber())
    return {.isFloat = true, .number = *number};
  return constant.isNull() ? Datum{.isNull = true}
                           : Datum{.text = constant.asText().str()};
}

struct Row {
  llvm::SmallDenseMap<ExprAttr, Datum, 2> values;
  double ms = 0;
};

std::optional<bool> compare(BinaryOperator op, Datum a, Datum b, bool isSql) {
  if (a.isNull)
    return std::nullopt;
  if (a.isFloat || b.isFloat) {
    a.number = double(a.number);
    b.number = double(b.number);
  }
  std::partial_ordering order = a.number <=> b.number;
  if (isSql && order == std::partial_ordering::unordered)
    order = std::isnan(a.number) <=> std::isnan(b.number);
  if (std::is_eq(order))
    order = a.text <=> b.text;
  switch (op) {
  case BinaryOperator::Lt:
    return std::is_lt(order);
  case BinaryOperator::Le:
    return std::is_lteq(order);
  case BinaryOperator::Gt:
    return std::is_gt(order);
  case BinaryOperator::Ge:
    return std::is_gteq(order);
  default:
    return std::is_eq(order) == (op == BinaryOperator::Eq);
  }
}

struct Column {
  const char *name;
  std::vector<const char *> constants;
  /// One or more from each stretch that the constants can tell apart.
  std::vector<const char *> values;
};

const Column sqlColumns[] = {
    {"i",
     {"1", "1.0", "1.5", "2", R"(cast("2.5" as decimal<2, 1>))",
      "9007199254740992.0", "9007199254740993"},
     {"null", "0", "1", "2", "3", "9007199254740992", "9007199254740993",
      "9007199254740994"}},
    {"f",
     {"1", "1.0", "-0.0", "0.0", "nan", "inf", "9007199254740993"},
     {"null", "-1.0", "0.0", "0.5", "1.0", "2.0", "9007199254740992.0",
      "1.0e17", "inf", "nan"}},
    {"s",
     {R"("")", R"("a")", R"("a\00")", R"("b")"},
     {"null", R"("")", R"("A")", R"("a")", R"("a\00")", R"("aa")", R"("b")",
      R"("c")"}},
    {"d",
     {R"(cast("2024-01-02" as date))",
      R"(cast("2024-01-02 00:00:00" as timestamp))",
      R"(cast("2024-01-02 12:00:00" as timestamp))",
      R"(cast("2024-01-04" as date))"},
     {R"(cast("2024-01-01" as date))", R"(cast("2024-01-02" as date))",
      R"(cast("2024-01-03" as date))", R"(cast("2024-01-04" as date))",
      R"(cast("2024-01-05" as date))"}},
    {"p",
     {"1", R"(cast("1.005" as decimal<4, 3>))",
      R"(cast("1.01" as decimal<3, 2>))", "10"},
     {R"(cast("0.99" as decimal<3, 2>))", R"(cast("1.00" as decimal<3, 2>))",
      R"(cast("1.01" as decimal<3, 2>))", R"(cast("1.02" as decimal<3, 2>))"}}};

const Column seriesColumns[] = {
    {"value",
     {"0.0", "1.0", "nan", "inf", "-inf"},
     {"-inf", "-1.0", "0.0", "0.5", "1.0", "2.0", "inf", "nan"}},
    {"job",
     {R"("")", R"("a")", R"("b")"},
     {R"("")", R"("A")", R"("a")", R"("aa")", R"("b")", R"("c")"}}};

class ProverTest : public testing::TestWithParam<bool> {
protected:
  ProverTest() {
    context.loadDialect<pre::PreDialect>();
    rows = isSql ? llvm::cast<pre::SchemaType>(mlir::parseType(
                       "!pre.schema<relation (i: i64?, f: f64?, s: text?, d: "
                       "date, p: decimal<3, 2>)>",
                       &context))
                 : pre::SchemaType::getOpenSeries(&context,
                                                  pre::ResultKind::Instant);
  }

  ExprAttr parse(const std::string &text) {
    return llvm::cast<ExprAttr>(
        mlir::parseAttribute("#pre.expr<" + text + ">", &context));
  }
  int64_t below(size_t count) { return int64_t(random() % count); }

  ExprAttr randomCondition(const Column &column, int depth) {
    ExprAttr tested = parse(column.name);
    auto constant = [&] {
      return parse(column.constants[below(column.constants.size())]);
    };
    auto part = [&] { return randomCondition(column, depth - 1); };
    switch (below(depth ? 9 : 6)) {
    case 0:
      return pre::makeIn(tested, {constant(), constant()});
    case 1:
      return isSql ? pre::makeCall(&context, "is_null", tested)
                   : pre::makeIn(tested, constant());
    case 6:
      return pre::makeNot(part());
    case 7:
      return pre::makeOr({part(), part()});
    case 8:
      return pre::makeNot(pre::makeAnd({part(), part()}));
    default:
      return pre::makeBinary(BinaryOperator(int(BinaryOperator::Eq) + below(6)),
                             tested, constant());
    }
  }

  Selection randomSelection(const Column &first, const Column &second) {
    Selection selection(1 + below(3));
    for (Box &box : selection) {
      llvm::SmallVector<ExprAttr> terms;
      for (int64_t count = below(4); count--;) {
        ExprAttr term = randomCondition(below(3) ? first : second, 2);
        if (ExprAttr simple = asSimpleCondition(term, rows))
          terms.push_back(simple);
      }
      box.condition = pre::makeAnd(terms);
      if (below(2))
        box.time = TimeWindow::trailing(1 + below(2), below(2),
                                        pre::WindowEnds(below(6)));
    }
    return selection;
  }

  std::vector<Row> allRows(const Column &first, const Column &second) {
    std::vector<Row> all;
    for (const char *a : first.values)
      for (const char *b : second.values) {
        Row row;
        row.values[parse(first.name)] = datumOf(parse(a));
        row.values[parse(second.name)] = datumOf(parse(b));
        for (int half = -7; half <= 1; ++half) {
          row.ms = half / 2.0;
          all.push_back(row);
        }
      }
    return all;
  }

  /// SQL's three-valued logic, written out.
  std::optional<bool> evaluate(ExprAttr expr, const Row &row) const {
    llvm::ArrayRef<ExprAttr> operands = expr.getOperands();
    ExprKind kind = expr.getKind();
    if (kind == ExprKind::Not) {
      std::optional<bool> truth = evaluate(operands[0], row);
      return truth ? std::optional(!*truth) : truth;
    }
    if (kind == ExprKind::Call)
      return row.values.at(operands[0]).isNull;
    if (kind == ExprKind::Binary)
      return compare(expr.getOperator(), row.values.at(operands[0]),
                     datumOf(operands[1]), isSql);
    bool decisive = kind != ExprKind::And;
    std::optional<bool> result = !decisive;
    for (ExprAttr operand : operands.drop_front(kind == ExprKind::In)) {
      std::optional<bool> truth =
          kind == ExprKind::In
              ? compare(BinaryOperator::Eq, row.values.at(operands[0]),
                        datumOf(operand), isSql)
              : evaluate(operand, row);
      if (truth == decisive)
        return decisive;
      if (!truth)
        result.reset();
    }
    return result;
  }

  bool isIn(const Selection &selection, const Row &row) const {
    return llvm::any_of(selection, [&](const Box &box) {
      auto tick = int64_t(row.ms * 2);
      return box.time.from <= tick && tick < box.time.to &&
             (!box.condition || evaluate(box.condition, row) == true);
    });
  }

  static Row rowOf(const Witness &witness) {
    Row row;
    row.ms = double(witness.time.value_or(0)) / 2;
    for (auto [subject, value] : witness.values)
      row.values[subject] = datumOf(value);
    return row;
  }

  bool isSql = GetParam();
  llvm::ArrayRef<Column> columns =
      isSql ? llvm::ArrayRef(sqlColumns) : llvm::ArrayRef(seriesColumns);
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  pre::SchemaType rows;
  std::mt19937 random{isSql ? 1U : 2U};
  Prover prover;
};

TEST_P(ProverTest, AgreesWithEnumeratedRows) {
  int disjoint = 0, contained = 0;
  constexpr int trials = 300;
  for (int trial = 0; trial < trials; ++trial) {
    int64_t index = below(columns.size());
    const Column &first = columns[index],
                 &second = columns[(index + 1) % columns.size()];
    Selection a = randomSelection(first, second),
              b = randomSelection(first, second);
    SCOPED_TRACE(toString(a) + "\nand " + toString(b));
    Selection both = a;
    for (const Box &box : b)
      addBox(both, box, rows);
    Selection rest = subtract(a, b, rows).value();

    bool overlaps = false, sticksOut = false;
    for (const Row &row : allRows(first, second)) {
      bool inA = isIn(a, row), inB = isIn(b, row);
      overlaps |= inA && inB;
      sticksOut |= inB && !inA;
      ASSERT_EQ(isIn(both, row), inA || inB) << toString(both);
      ASSERT_EQ(isIn(rest, row), inA && !inB) << toString(rest);
    }

    std::optional<Witness> shared = prover.findOverlap(rows, a, b),
                           outside = prover.findOutside(rows, a, b);
    ASSERT_EQ(shared.has_value(), overlaps);
    ASSERT_EQ(prover.contains(rows, a, b), !sticksOut);
    if (shared)
      ASSERT_TRUE(isIn(a, rowOf(*shared)) && isIn(b, rowOf(*shared)))
          << toString(*shared);
    if (outside)
      ASSERT_TRUE(!isIn(a, rowOf(*outside)) && isIn(b, rowOf(*outside)))
          << toString(*outside);
    disjoint += !overlaps;
    contained += !sticksOut;
  }
  // Both verdicts come up often enough to be tested.
  for (int count : {disjoint, contained}) {
    EXPECT_GT(count, trials / 20);
    EXPECT_LT(count, trials - trials / 20);
  }
}

TEST_P(ProverTest, RelatesRemaindersAsEnumeratedHashesDo) {
  constexpr int period = 180, trials = 100;
  const int moduli[] = {1, 2, 4, 6, 9, 10, 15, 36};
  auto remainder = [](int modulus) {
    return "hash(s) mod " + std::to_string(modulus);
  };
  std::vector<Row> all(period);
  for (int hash = 0; hash < period; ++hash)
    for (int modulus : moduli)
      all[hash].values[parse(remainder(modulus))].number = hash % modulus;

  auto randomPartition = [&]() -> Selection {
    llvm::SmallVector<ExprAttr> terms;
    for (int count = 0; count < 2; ++count) {
      std::string name = remainder(moduli[below(std::size(moduli))]);
      ExprAttr term =
          randomCondition({name.c_str(), {"0", "1", "3", "8", "64"}, {}}, 1);
      if (ExprAttr simple = asSimpleCondition(term, rows))
        terms.push_back(simple);
    }
    return {Box{pre::makeAnd(terms), {}}};
  };
  int disjoint = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Selection a = randomPartition(), b = randomPartition();
    SCOPED_TRACE(toString(a) + "\nand " + toString(b));
    bool overlaps = false, sticksOut = false;
    for (const Row &row : all) {
      overlaps |= isIn(a, row) && isIn(b, row);
      sticksOut |= isIn(b, row) && !isIn(a, row);
    }
    ASSERT_EQ(prover.findOverlap(rows, a, b).has_value(), overlaps);
    ASSERT_EQ(prover.contains(rows, a, b), !sticksOut);
    disjoint += !overlaps;
  }
  EXPECT_GT(disjoint, trials / 20);
  EXPECT_LT(disjoint, trials - trials / 20);
}

TEST_P(ProverTest, AsksZ3Once) {
  Selection a = {Box{{}, {0, 2}}}, b = {Box{{}, {0, 4}}};
  for (int round = 0; round < 2; ++round) {
    EXPECT_TRUE(prover.contains(rows, b, a));
    EXPECT_FALSE(prover.contains(rows, a, b));
    EXPECT_TRUE(prover.findOverlap(rows, a, b));
    EXPECT_EQ(prover.checks(), 3U);
  }
}

INSTANTIATE_TEST_SUITE_P(Languages, ProverTest, testing::Bool(),
                         [](const auto &test) {
                           return test.param ? "SQL" : "PromQL";
                         });

} // namespace
} // namespace asap
