#include "passes/select/explain/Obstacles.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/pre/Facts.h"
#include "dialects/pre/Relations.h"
#include "dialects/pre/SqlFailures.h"
#include "dialects/pre/Syntax.h"
#include "dialects/pre/TableFacts.h"
#include "passes/select/Estimates.h"
#include "passes/select/TableReads.h"
#include "passes/select/explain/Explanation.h"
#include "passes/select/explain/Quantities.h"
#include "rules/natives/Grouping.h"
#include "rules/natives/Joins.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace asap::pre;
using llvm::formatv;

namespace asap {
namespace {

class Obstacles {
public:
  Obstacles(QueryOp query, const Deployment &facts, const Estimates &estimates)
      : query(query), facts(facts), estimates(estimates) {}

  ArrayAttr find() {
    bool groupsTable = false;
    anyUpstream(query.getInput(), [&](Operation *op) {
      auto aggregate = dyn_cast<AggregateOp>(op);
      bool groups = aggregate ? aggregate.getMeasures().empty() ||
                                    !aggregate.getMeasure().picksRows()
                              : isa<DedupOp>(op);
      if (groups && reachesTable(op->getOperand(0))) {
        groupsTable = true;
        checkGrouping(op);
      }
      return false;
    });
    if (!groupsTable)
      add("it needs a table's rows themselves, and only totals are stored. "
          "Aggregate before any LIMIT, window function or set operation");
    else
      checkSchedule();
    if (found.empty())
      found = prices;
    return Builder(query).getArrayAttr(found.getArrayRef());
  }

private:
  void add(const std::string &why) {
    found.insert(StringAttr::get(query.getContext(), why));
  }

  void checkSchedule() {
    if (!query.getEvery())
      add("it runs once, so stored state would be built for one read. If it "
          "repeats, give it 'every'");
    else if (!query.isPredictable())
      add("nothing is built ahead for a query that may never come. If it will, "
          "drop 'predictable: false'");
  }

  void checkGrouping(Operation *op) {
    Value input = op->getOperand(0), rows = beneathProjection(input);
    auto aggregate = dyn_cast<AggregateOp>(op);
    if (aggregate) {
      for (ColumnAttr key : aggregate.getReduction().getKeys())
        if (ExprAttr expr = overUnprojected(input, makeColumn(key));
            readsClock(expr))
          add(formatv("the key {0} differs from run to run. Group by a bucket "
                      "of the time instead",
                      toString(expr)));
      for (auto measure : aggregate.getMeasures().getAsRange<MeasureAttr>())
        checkMeasure(measure, input, !tableScanOf(rows));
    }
    checkPath(rows, op);
  }

  void checkMeasure(MeasureAttr measure, Value rows, bool isJoined) {
    StringRef name = measure.getName();
    ArrayRef<ExprAttr> arguments = measure.getArguments();
    bool isVariance = llvm::is_contained(
        {"stddev", "stdvar", "stddev_samp", "var_samp"}, name);
    bool isQuantile = name.starts_with("quantile");
    if (name == "cardinality" || measure.getDistinct()) {
      for (ExprAttr argument : arguments)
        if (ColumnAttr column = findUncounted(rows, argument);
            column && (isJoined || query.getTarget().isExact()))
          add(formatv("an exact DISTINCT stores every value of '{0}', and no "
                      "fact says how many there are. State its 'distinct'{1}",
                      column.getName(),
                      isJoined ? "" : ", or allow an error with 'accuracy'"));
    } else if (isJoined && (isVariance || isQuantile)) {
      add(formatv("{0} cannot be put together from groups that are joined or "
                  "filtered afterwards. Take it of the one table",
                  toString(measure)));
    } else if (isQuantile) {
      checkQuantile(measure, rows);
    } else if (isVariance) {
      if (!isa<FloatType>(typeIn(arguments[0], schemaOf(rows))) &&
          !fitsDouble(rows, arguments[0]))
        add(formatv("a stored variance holds doubles, which could round '{0}'. "
                    "Promise its 'range', or cast it to double",
                    toString(arguments[0])));
    } else if (!llvm::is_contained(
                   {"count", "sum", "avg", "min", "max", "bool_and", "bool_or"},
                   name)) {
      add(formatv("{0} has no state that can be merged. Ask for it in a query "
                  "of its own",
                  toString(measure)));
    }
  }

  void checkQuantile(MeasureAttr measure, Value rows) {
    if (query.getTarget().isExact())
      return add("an exact quantile needs every value. Allow an error, as in "
                 "'accuracy: {error: 0.01}'");
    TableColumn origin =
        tableColumnOf(rows, measure.getArguments()[0].asColumn());
    if (measure.getName() == "quantile" && origin &&
        metricOf(query.getTarget()) == ErrorMetric::Relative &&
        !promisedRange(tableOf(origin.scan), origin.column.getName()))
      add(formatv("an interpolated quantile has a relative error only among "
                  "values of one sign. Promise the 'range' of '{0}', such as "
                  "[0, .inf], or use percentile_disc",
                  origin.column.getName()));
  }

  /// Follows the largest input down to its table.
  void checkPath(Value rows, Operation *grouping) {
    while (!tableScanOf(rows)) {
      Operation *op = rows.getDefiningOp();
      if (!isa<JoinOp, FilterOp, ProjectOp>(op))
        return;
      Value next = op->getOperand(0);
      if (auto join = dyn_cast<JoinOp>(op)) {
        OpOperand *side = largeSideOf(join);
        if (!side)
          return add("no side of its join is known to be the larger. State "
                     "each table's 'rows'");
        next = side->get();
      }
      if (auto condition = op->getAttrOfType<ExprAttr>("predicate"))
        checkCondition(condition, op, next);
      rows = next;
    }
    checkTable(rows, grouping);
  }

  void checkCondition(ExprAttr condition, Operation *op, Value rows) {
    SchemaType row = schemaOf(rows);
    for (ExprAttr term : conjunctsOf(condition)) {
      if (typeIn(term, row) && canFail(term, row)) {
        add(formatv("the condition {0} can fail on a row that the query would "
                    "not read. Use TRY_CAST, or arithmetic on doubles",
                    toString(term)));
        continue;
      }
      SmallVector<ColumnAttr> columns = columnsReadBy(term);
      bool isForeignKey =
          isa<JoinOp>(op) && isEquality(term) &&
          llvm::any_of(op->getOperands(), [&](Value other) {
            return other != rows && llvm::any_of(columns, [&](ColumnAttr own) {
                     return schemaOf(other).getField(own) &&
                            joinableValues(other, own);
                   });
          });
      for (ColumnAttr column : columns)
        if (ColumnAttr unknown = row.getField(column) && !isForeignKey
                                     ? findUncounted(rows, makeColumn(column))
                                     : nullptr)
          add(formatv("its totals would be kept for each '{0}', and no fact "
                      "says how many there are. State its 'distinct'{1}",
                      unknown.getName(),
                      isa<JoinOp>(op) ? ", or the other table's 'rows'" : ""));
    }
  }

  void checkTable(Value rows, Operation *grouping) {
    ScanOp scan = tableScanOf(rows);
    SourceOp table = tableOf(scan);
    if (facts.target && facts.target.contains("scripts") &&
        !table.getAppendOnly())
      add(formatv(
          "rows of '{0}' may change, and stored state would not notice. "
          "If none is ever updated or deleted, promise 'append_only'",
          table.getSymName()));

    std::string price = formatv(
        "stored state would not cost clearly less. A run reads about {0} rows "
        "of '{1}'{2}, for {3} groups. ",
        words::number(rowsReadFor(rows, estimates)), table.getSymName(),
        unskippedShare(scan, estimates) < 1 ? ", thanks to its sort key or "
                                              "partitions"
                                            : "",
        words::number(estimates.of(grouping->getResult(0)).count));
    price += statedRows(table) ? "More runs, or more queries of the same rows, "
                                 "would change that"
                               : "That is a guess: state its 'rows_per_second'";
    prices.insert(StringAttr::get(query.getContext(), price));
  }

  QueryOp query;
  const Deployment &facts;
  const Estimates &estimates;
  /// What stands in the way, and else why it would not pay.
  llvm::SetVector<Attribute> found, prices;
};

} // namespace

void noteObstacles(ModuleOp lowered) {
  Deployment facts = Deployment::of(lowered);
  std::optional<Estimates> estimates;
  for (auto query : lowered.getOps<QueryOp>()) {
    if (!wantsExplanation(query) || !query.getInput() ||
        !isRelation(query.getInput()))
      continue;
    if (!estimates)
      estimates.emplace(lowered);
    query.setObstaclesAttr(Obstacles(query, facts, *estimates).find());
  }
}

void clearPassedObstacles(ModuleOp plan) {
  for (auto query : plan.getOps<QueryOp>()) {
    if (!query.getObstacles())
      continue;
    if (!query.getInput() || anyUpstream(query.getInput(), [](Operation *op) {
          return isa<MaterializeOp>(op) && panesOf(op->getResult(0));
        }))
      query.removeObstaclesAttr();
  }
}

} // namespace asap
