#include "tools/export/prometheus/TestData.h"

#include "dialects/pre/Duration.h"
#include "dialects/pre/Expr.h"
#include "mlir/IR/IRMapping.h"
#include "tools/runtime/Runtime.h"
#include "tools/runtime/compile/Expressions.h"
#include "tools/runtime/data/MemorySource.h"
#include "tools/runtime/data/RegexExamples.h"
#include "tools/runtime/storage/Labels.h"

#include <random>

using namespace mlir;

namespace asap::prometheus {
namespace {

using pre::ExprAttr;

/// The search stops at either.
constexpr int maxGuesses = 4000;
constexpr int64_t maxSamples = 20'000'000;
constexpr int64_t longestReach = 8 * msPerDay;
/// Tells apart series that the query would otherwise see as one.
constexpr const char *serialLabel = "asap_series";

/// Shapes the series of each guess after the query's selectors and constants.
class Guesser {
public:
  explicit Guesser(ModuleOp module) {
    for (Operation &op : module.getOps()) {
      op.getAttrDictionary().walk([&](Attribute part) { learn(part); });
      if (auto scan = dyn_cast<pre::ScanOp>(op))
        scans.push_back(scan);
      else if (auto shift = dyn_cast<pre::TimeShiftOp>(op))
        reach = std::max(reach, shift.getOffset().value_or(0));
      else if (auto aggregate = dyn_cast<pre::AggregateOp>(op))
        hasBuckets |= aggregate.getMeasure().getName().starts_with("histogram");
    }
    reach = std::min(reach, longestReach) + 20 * msPerMinute;
  }

  /// Early guesses have several series a group, and some that no selector
  /// wants.
  TestData guess(bool isRich) {
    TestData data;
    data.interval = reach > 4 * msPerHour ? msPerMinute : 15 * msPerSecond;
    data.last = reach / data.interval;
    data.time = data.last * data.interval + 7 * msPerSecond;
    made.clear();
    // Series that match on all their labels may need to have few.
    size_t bareness = isRich ? 0 : pick(3);
    // `unless` and `absent` need series to be missing.
    bool hasGaps = pick(3) == 0;

    // The series of one entity agree on their labels where they can, and so
    // match.
    for (size_t entity = 0, count = isRich ? 3 : 1; entity < count; ++entity) {
      LabelSet shared;
      for (const auto &[label, known] : values)
        if (label != metricNameLabel)
          runtime::setLabel(shared, label, known[pick(known.size())]);
      if (isRich)
        runtime::setLabel(shared, serialLabel, std::to_string(entity));
      for (pre::ScanOp scan : scans) {
        if (hasGaps && pick(4) == 0)
          continue;
        LabelSet labels = shared;
        std::erase_if(labels,
                      [&](const Label &) { return pick(2) < bareness; });
        runtime::setLabel(labels, metricNameLabel,
                          scan.getSource().value_or("metric"));
        if (entity == 2)
          addAll(labels, scan, data);
        meetCondition(labels, scan);
        addAll(labels, scan, data);
      }
    }
    return data;
  }

private:
  size_t pick(size_t count) { return random() % count; }

  std::vector<std::string> &valuesOf(StringRef label) {
    return values.try_emplace(label.str(), std::vector<std::string>{"a", "b"})
        .first->second;
  }

  void learn(Attribute part) {
    if (auto column = dyn_cast<pre::ColumnAttr>(part);
        column && column.isLabel())
      valuesOf(column.getName());
    auto expr = dyn_cast<ExprAttr>(part);
    if (!expr)
      return;
    if (std::optional<double> number = expr.asNumber();
        number && std::abs(*number) < 1e15)
      numbers.insert(numbers.end(),
                     {*number, std::round(*number * 2 + 1), -*number - 2000});
    ArrayRef<ExprAttr> operands = expr.getOperands();
    if (operands.empty() || !operands[0].asColumn() ||
        !operands[0].asColumn().isLabel())
      return;
    std::vector<std::string> &known =
        valuesOf(operands[0].asColumn().getName());
    if (expr.getKind() == pre::ExprKind::Matches)
      llvm::append_range(known, regexExamples(expr.getPattern().str()));
    for (ExprAttr operand : operands)
      if (StringAttr text = operand.asText())
        known.push_back(text.str());
  }

  static StringRef labelOf(ExprAttr term) {
    while (!term.getOperands().empty())
      term = term.getOperands()[0];
    return term.asColumn() ? term.asColumn().getName() : "";
  }

  void meetCondition(LabelSet &labels, pre::ScanOp scan) {
    std::map<StringRef, SmallVector<ExprAttr>> terms;
    for (ExprAttr term : pre::conjunctsOf(scan.getPredicateAttr()))
      if (StringRef label = labelOf(term); !label.empty())
        terms[label].push_back(term);
    for (const auto &[label, conditions] : terms) {
      ExprAttr condition = pre::makeAnd(conditions);
      runtime::LabelTest &test = tests[condition];
      if (!test)
        test = runtime::compileTest(condition);
      const std::vector<std::string> &known = valuesOf(label);
      size_t start = pick(known.size());
      for (size_t i = 0; i < known.size() && !test(labels); ++i)
        runtime::setLabel(labels, label, known[(start + i) % known.size()]);
    }
  }

  /// One series, or the buckets of a histogram.
  void addAll(LabelSet labels, pre::ScanOp scan, TestData &data) {
    static constexpr double slopes[] = {0, 0, 0, 1, 1, 2, 30, 900, 1e6, -1};
    double slope = slopes[pick(std::size(slopes))];
    double first = numbers[pick(numbers.size())];
    // A counter that starts near 0 is extrapolated differently by each version.
    if (slope != 0 && pick(4) != 0)
      first = std::abs(slope) * 10 * data.last;
    bool picksBucket =
        llvm::any_of(pre::conjunctsOf(scan.getPredicateAttr()),
                     [](ExprAttr term) { return labelOf(term) == "le"; });
    if (!hasBuckets || picksBucket ||
        !scan.getSource().value_or("").contains("bucket"))
      return add({labels, first, slope}, data);
    double share = 1;
    for (StringRef bound : {"0.001", "1", "100000", "+Inf"}) {
      runtime::setLabel(labels, "le", bound);
      add({labels, first * share, slope * share}, data);
      share *= bound == "100000" ? 1 : 1 + pick(4);
    }
  }

  void add(TestData::Series series, TestData &data) {
    if (made.insert(series.labels).second)
      data.series.push_back(std::move(series));
  }

  std::vector<pre::ScanOp> scans;
  /// What each label that the query names might be.
  std::map<std::string, std::vector<std::string>> values;
  std::vector<double> numbers = {0, 0, 1, 1, 2, 100, 1e6, 1e12};
  int64_t reach = 0;
  bool hasBuckets = false;
  DenseMap<Attribute, runtime::LabelTest> tests;
  std::set<LabelSet> made;
  std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed)
};

/// A module with `query` alone, as one that runs once over bare sources.
OwningOpRef<ModuleOp> isolate(pre::QueryOp query) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(query.getLoc());
  auto builder = OpBuilder::atBlockEnd(module->getBody());
  IRMapping mapping;
  DenseSet<Attribute> declared;
  auto copy = [&](auto &self, Operation *op) -> void {
    for (Value input : op->getOperands())
      self(self, input.getDefiningOp());
    if (auto scan = dyn_cast<pre::ScanOp>(op);
        scan && scan.getSource() &&
        declared.insert(scan.getSourceAttr()).second)
      cast<pre::SourceOp>(builder.create(OperationState(
                              op->getLoc(), pre::SourceOp::getOperationName())))
          .setSymName(*scan.getSource());
    builder.clone(*op, mapping);
  };
  copy(copy, query.getInput().getDefiningOp());
  OperationState state(query.getLoc(), pre::QueryOp::getOperationName());
  state.addOperands(mapping.lookup(Value(query.getInput())));
  cast<pre::QueryOp>(builder.create(state)).setQueryName(query.getQueryName());
  return module;
}

/// Whether the query has a value that tells something: not NaN and, if it
/// `isChoosy`, neither 0 nor infinite.
bool givesResult(ModuleOp module, const TestData &data, bool isChoosy) {
  MemorySource source;
  for (const TestData::Series &series : data.series) {
    size_t index = source.addSeries(series.labels);
    for (int64_t i = 0; i <= data.last; ++i)
      source.add(index, i * data.interval, series.first + i * series.slope);
  }
  bool found = false;
  runtime::Observer observer = {[&](const runtime::Evaluation &evaluation) {
    std::set<LabelSet> recorded;
    for (const runtime::Evaluation::Element &element : evaluation.elements) {
      found |=
          isChoosy ? std::isnormal(element.value) : !std::isnan(element.value);
      // A rule fails on series that differ only in their names.
      if (!recorded.insert(runtime::withoutName(*element.labels)).second) {
        found = false;
        return;
      }
    }
  }};
  return runtime::replay(module, source,
                         runtime::Schedule::atInstants({data.time}),
                         observer) &&
         found;
}
} // namespace

TestData TestData::findFor(pre::QueryOp query) {
  OwningOpRef<ModuleOp> module = isolate(query);
  Guesser guesser(*module);
  int64_t samples = 0;
  for (int i = 0; i < maxGuesses && samples < maxSamples; ++i) {
    TestData data = guesser.guess(/*isRich=*/i < 100 || i % 4 == 0);
    if (prometheus::givesResult(*module, data, /*isChoosy=*/i < 30)) {
      data.givesResult = true;
      return data;
    }
    samples += data.series.size() * data.last;
  }
  return Guesser(*module).guess(/*isRich=*/false);
}

} // namespace asap::prometheus
