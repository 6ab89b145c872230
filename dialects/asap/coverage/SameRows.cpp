#include "dialects/asap/coverage/SameRows.h"

#include "dialects/asap/coverage/Conditions.h"
#include "dialects/asap/coverage/Coverage.h"
#include "dialects/asap/coverage/Prover.h"
#include "dialects/pre/Definitions.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Relations.h"

using namespace mlir;

namespace asap {
namespace {

using pre::ColumnAttr, pre::ExprAttr;
using Ops = llvm::SmallSetVector<Operation *, 16>;

/// Nested self-joins double the routes at each level.
constexpr size_t maxRoutes = 10'000;

/// One way down from a value, as far as `op`, and what picks rows on the way.
struct Route {
  Operation *op;
  /// Over the columns of `op`, or null.
  ExprAttr condition;
  /// What else picks rows, top first: the properties of each window, shift,
  /// limit and set operation, and each condition on a computed column, followed
  /// by the name of what computes it.
  SmallVector<Attribute, 2> cuts;
  /// These rows only decide which groups there are. A candidate may have more
  /// such routes, since it may group rows more finely on the way.
  bool isForGroups = false;
};

ExprAttr both(ExprAttr a, ExprAttr b) {
  return a && b ? pre::makeAnd({a, b}) : a ? a : b;
}

Operation *producerOf(Value value) { return asWritten(value).getDefiningOp(); }

Ops opsBeneath(Value value) {
  Ops ops;
  ops.insert(producerOf(value));
  for (size_t i = 0; i < ops.size(); ++i)
    for (Value input : ops[i]->getOperands())
      ops.insert(producerOf(input));
  return ops;
}

/// Whether `op` passes a column of `input` on, under the same name.
bool passesOn(Value input, Operation *op, ColumnAttr column) {
  if (!pre::schemaOf(input).isSeries())
    return bool(pre::schemaOf(input).getField(column));
  return column.isLabel() || isa<pre::FilterOp, pre::SortOp, pre::ConcatOp>(op);
}

/// A term that stands for the filter within a measured `column`, or null.
ExprAttr filterWithin(ColumnAttr column) {
  return column && column.getQualifier() == pre::filteredQualifier
             ? pre::makeColumn(column)
             : nullptr;
}

ExprAttr filterOf(pre::MeasureAttr measure) {
  ArrayRef<ExprAttr> arguments = measure.getArguments();
  return both(measure.getFilter(), arguments.empty()
                                       ? nullptr
                                       : filterWithin(arguments[0].asColumn()));
}

/// `term` over the columns of `input`, or null if `op` computes one of them
/// from other rows.
ExprAttr restate(ExprAttr term, Value input, Operation *op) {
  if (auto project = dyn_cast<pre::ProjectOp>(op);
      project && pre::isRelation(project)) {
    if (input != project.getInput())
      return {};
    ExprAttr inlined = pre::inlineProjection(term, project);
    bool isFilter = inlined && filterWithin(term.asColumn()) &&
                    !inlined.getOperands().empty();
    return isFilter ? inlined.getOperands()[0] : inlined;
  }
  bool passes = llvm::all_of(pre::columnsReadBy(term), [&](ColumnAttr column) {
    return passesOn(input, op, column);
  });
  return passes ? term : nullptr;
}

/// `expr` over the columns of tables, so that it does not matter which op
/// computes a part of it, or under what name.
ExprAttr overTables(ExprAttr expr, ValueRange inputs, int projectionsLeft = 4) {
  return pre::replaceParts(expr, [&](ExprAttr part) -> ExprAttr {
    ColumnAttr column = part.asColumn();
    auto own = llvm::find_if(inputs, [&](Value input) {
      return column && pre::schemaOf(input).getField(column);
    });
    if (own == inputs.end())
      return {};
    if (pre::TableColumn origin = pre::tableColumnOf(*own, column))
      return pre::makeColumn(ColumnAttr::get(expr.getContext(),
                                             *origin.scan.getSource(),
                                             origin.column.getName()));
    std::optional<pre::Definition> found = pre::Definition{*own, part};
    while (found && found->expr.asColumn())
      found = pre::definitionOf(found->rows, found->expr.asColumn());
    return found && projectionsLeft > 0
               ? overTables(found->expr, found->rows, projectionsLeft - 1)
               : part;
  });
}

/// An aggregate and a read of its state have one name.
StringRef computationOf(Operation *op) {
  if (StatisticAttr statistic = statisticOf(op))
    return statistic.getName();
  auto aggregate = dyn_cast<pre::AggregateOp>(op);
  return aggregate && !aggregate.getMeasures().empty()
             ? aggregate.getMeasure().getName()
             : op->getName().getStringRef();
}

/// Whether `term` only pairs the rows of a join's two sides.
bool isLink(ExprAttr term) {
  return pre::isEquality(term) &&
         llvm::all_of(term.getOperands(), [](ExprAttr side) {
           return !pre::columnsReadBy(side).empty();
         });
}

/// Every route from a value to a source, or to an op at which to stop.
class Routes {
public:
  Routes(Value value, function_ref<bool(Operation *)> stopsAt) {
    add({producerOf(value)});
    while (!waiting.empty() && isComplete()) {
      Route route = waiting.pop_back_val();
      if (auto scan = dyn_cast<pre::ScanOp>(route.op)) {
        route.condition = both(route.condition, scan.getPredicateAttr());
        ends.push_back(route);
      } else if (route.op->getNumOperands() == 0 || stopsAt(route.op) ||
                 combinesStates(route.op)) {
        ends.push_back(route);
      } else {
        follow(route);
      }
    }
  }

  bool isComplete() const { return seen.size() <= maxRoutes; }

  SmallVector<Route, 2> ends;
  /// The kind of each join that was passed, and the terms that pair its sides.
  llvm::SmallDenseSet<Attribute> joins;

private:
  /// Only `CoverageAnalysis` can say which rows such a state has.
  static bool combinesStates(Operation *op) {
    return familyOf(op->getResult(0)) && op->getNumOperands() > 1;
  }

  void add(Route route) {
    Attribute cuts = ArrayAttr::get(route.op->getContext(), route.cuts);
    if (seen.insert({route.op, route.condition, cuts, route.isForGroups})
            .second)
      waiting.push_back(std::move(route));
  }

  /// Goes on to `input`, whose rows must also pass `filter`.
  void descend(const Route &from, Value input, ExprAttr filter = {}) {
    Route to{producerOf(input), filter, from.cuts, from.isForGroups};
    ExprAttr held;
    for (ExprAttr term : pre::conjunctsOf(from.condition)) {
      if (ExprAttr restated = restate(term, input, from.op))
        to.condition = both(to.condition, restated);
      else if (llvm::none_of(from.op->getOperands(), [&](Value other) {
                 return restate(term, other, from.op);
               }))
        held = both(held, term);
    }
    if (held)
      to.cuts.append(
          {held, StringAttr::get(held.getContext(), computationOf(from.op))});
    add(std::move(to));
  }

  /// A filtered measure reads some rows, but its groups come from them all.
  void descendToMeasured(const Route &from, Value rows, pre::ReductionAttr keys,
                         ExprAttr picked, ExprAttr always = {}) {
    descend(from, rows, both(picked, always));
    Route groups = from;
    groups.isForGroups = true;
    if (picked && !keys.getKeys().empty())
      descend(groups, rows, always);
  }

  void followFrequency(const Route &route, SummaryAggOp build,
                       ArrayRef<ExprAttr> item) {
    ExprAttr lookup;
    for (auto [column, value] : llvm::zip(build.getUpdate().getItem(), item))
      lookup = both(lookup, pre::makeBinary(pre::BinaryOperator::Eq,
                                            pre::makeColumn(column), value));
    descendToMeasured(route, build.getInput(), build.getReduction(), lookup,
                      build.getUpdate().getFilter());
  }

  void noteOwnChoiceOfRows(Route &route) {
    Operation *op = route.op;
    if (auto window = dyn_cast<pre::TimeRangeOp>(op);
        window && pre::isRelation(window))
      route.condition = both(route.condition, pre::boundsOf(window));
    else if (op->hasTrait<trait::CutsRows>())
      if (Attribute properties = op->getPropertiesAsAttribute())
        route.cuts.push_back(properties);
    if (auto filter = dyn_cast<pre::FilterOp>(op))
      route.condition = both(route.condition, filter.getPredicate());
    if (auto slice = dyn_cast<SummarySliceOp>(op))
      route.condition = both(route.condition, slice.getPredicate());
    if (auto join = dyn_cast<pre::JoinOp>(op)) {
      joins.insert(join.getKindAttr());
      for (ExprAttr term : pre::conjunctsOf(join.getPredicateAttr())) {
        if (isLink(term))
          joins.insert(overTables(term, op->getOperands()));
        else
          route.condition = both(route.condition, term);
      }
    }
  }

  void follow(Route route) {
    noteOwnChoiceOfRows(route);
    Operation *op = route.op;
    Value first = op->getOperand(0);
    StatisticAttr statistic = statisticOf(op);
    auto read = dyn_cast<SummaryAggOp>(producerOf(first));
    auto aggregate = dyn_cast<pre::AggregateOp>(op);
    if (statistic && read && !statistic.getItem().empty()) {
      followFrequency(route, read, statistic.getItem());
    } else if (auto build = dyn_cast<SummaryAggOp>(op)) {
      UpdateAttr update = build.getUpdate();
      descendToMeasured(route, first, build.getReduction(),
                        filterWithin(update.getItem().empty()
                                         ? update.getColumn()
                                         : update.getItem()[0]),
                        update.getFilter());
    } else if (aggregate && !aggregate.getMeasures().empty()) {
      for (auto measure :
           aggregate.getMeasures().getAsRange<pre::MeasureAttr>())
        descendToMeasured(route, first, aggregate.getReduction(),
                          filterOf(measure));
    } else {
      descend(route, first);
    }
    for (Value input : op->getOperands().drop_front())
      descend(route, input);
  }

  SmallVector<Route, 4> waiting;
  llvm::SmallDenseSet<std::tuple<Operation *, Attribute, Attribute, int>, 16>
      seen;
};

bool pickSameRows(ExprAttr a, ExprAttr b, pre::SchemaType rows) {
  if (a == b)
    return true;
  auto split = [&](ExprAttr condition) {
    std::pair<Selection, ExprAttr> parts{{Box()}, {}};
    for (ExprAttr term : pre::conjunctsOf(condition)) {
      ExprAttr simple = asSimpleCondition(term, rows);
      ExprAttr &part = simple ? parts.first[0].condition : parts.second;
      part = both(part, simple ? simple : term);
    }
    return parts;
  };
  auto [simpleA, opaqueA] = split(a);
  auto [simpleB, opaqueB] = split(b);
  Prover &prover = Prover::of(rows.getContext());
  return opaqueA == opaqueB && prover.contains(rows, simpleA, simpleB) &&
         prover.contains(rows, simpleB, simpleA);
}

bool endAlike(Operation *a, Operation *b) {
  auto scanA = dyn_cast<pre::ScanOp>(a), scanB = dyn_cast<pre::ScanOp>(b);
  if (scanA && scanB)
    return scanA.getSourceAttr() == scanB.getSourceAttr();
  return a == b || OperationEquivalence::isEquivalentTo(
                       a, b, OperationEquivalence::IgnoreLocations);
}

/// The first of `routes` that is none of `others`, or null.
const Route *findUnmatched(const Routes &routes, const Routes &others,
                           bool withGroups) {
  for (const Route &route : routes.ends)
    if ((withGroups || !route.isForGroups) &&
        llvm::none_of(others.ends, [&](const Route &other) {
          return endAlike(route.op, other.op) && route.cuts == other.cuts &&
                 pickSameRows(route.condition, other.condition,
                              pre::schemaOf(route.op->getResult(0)));
        }))
      return &route;
  return nullptr;
}

std::string describe(const Route &route) {
  auto scan = dyn_cast<pre::ScanOp>(route.op);
  std::string text = !scan ? "the " + route.op->getName().getStringRef().str()
                     : scan.getSource() ? "@" + scan.getSource()->str()
                                        : "every metric";
  if (route.condition)
    text += " where " + pre::toString(route.condition);
  for (Attribute cut : llvm::reverse(route.cuts)) {
    if (auto held = dyn_cast<ExprAttr>(cut))
      text += " where " + pre::toString(held);
    if (auto computation = dyn_cast<StringAttr>(cut))
      text += ", then " + computation.str();
    if (auto properties = dyn_cast<DictionaryAttr>(cut))
      for (StringRef name : {"length", "offset"})
        if (auto ms = properties.getAs<IntegerAttr>(name); ms && ms.getInt())
          text += " " + name.str() + " " + formatDuration(ms.getInt());
  }
  return text;
}

std::optional<std::string>
compareRoutes(Value value, Value candidate,
              function_ref<bool(Operation *)> stopsAt) {
  Routes wanted(value, stopsAt), found(candidate, stopsAt);
  if (!wanted.isComplete() || !found.isComplete())
    return "it reaches its sources in too many ways to check";
  const Route *missing = findUnmatched(wanted, found, /*withGroups=*/true),
              *extra = findUnmatched(found, wanted, /*withGroups=*/false);
  if (missing && extra)
    return "it reads " + describe(*extra) + " for " + describe(*missing);
  if (missing || extra)
    return missing ? "it does not read " + describe(*missing)
                   : "it also reads " + describe(*extra);
  // A candidate may add joins, to put the parts of an aggregate side by side.
  if (!llvm::all_of(wanted.joins,
                    [&](Attribute part) { return found.joins.contains(part); }))
    return "it joins them in another way";
  return std::nullopt;
}

/// Whether `candidate` reads a state of just the rows that `value` aggregates,
/// or that are in the state that `value` reads.
bool readsStateOfSameRows(Value value, Value candidate) {
  Operation *read = producerOf(candidate), *wanted = producerOf(value);
  StatisticAttr statistic = statisticOf(read);
  if (!statistic || !familyOf(read->getOperand(0)))
    return false;
  Value state = read->getOperand(0);
  CoverageAnalysis coverage;
  Coverage found = coverage.of(state);
  if (StatisticAttr own = statisticOf(wanted);
      own && familyOf(wanted->getOperand(0)))
    return own.getItem() == statistic.getItem() &&
           coverSameRows(coverage.of(wanted->getOperand(0)), found);
  auto aggregate = dyn_cast<pre::AggregateOp>(wanted);
  return aggregate && aggregate.getMeasures().size() == 1 &&
         !aggregate.getMeasure().getFilter() && statistic.getItem().empty() &&
         coverSameRows(coverage.ofBuild(aggregate.getInput(),
                                        aggregate.getReduction(),
                                        familyOf(state), found.update),
                       found);
}

/// Whether `candidate` reads the ends of just the window that `value`
/// aggregates.
bool readsEndsOfSameWindow(Value value, Value candidate) {
  auto ends = dyn_cast<CounterWindowOp>(producerOf(candidate));
  auto aggregate = dyn_cast<pre::AggregateOp>(producerOf(value));
  if (!ends || !aggregate)
    return false;
  std::optional<RelativeWindow> window = relativeWindowOf(aggregate.getInput());
  return window &&
         window->scan == ends.getInput().getDefiningOp<pre::ScanOp>() &&
         window->length == ends.getLength() &&
         window->offset == ends.getOffset() && window->ends == ends.getEnds();
}

std::optional<std::string> compareStates(Value value, Value candidate) {
  CoverageAnalysis coverage;
  Coverage wanted = coverage.of(value), found = coverage.of(candidate);
  if (coverSameRows(wanted, found))
    return std::nullopt;
  return "it is state of " + describeDefinition(found) + " over " +
         toString(found.selection) + " for state of " +
         describeDefinition(wanted) + " over " + toString(wanted.selection);
}

} // namespace

std::optional<std::string> whyOtherRows(Value value, Value candidate) {
  if (familyOf(value))
    return compareStates(value, candidate);
  if (readsEndsOfSameWindow(value, candidate))
    return std::nullopt;
  // Most candidates differ only in their top few ops.
  Ops ofValue = opsBeneath(value), ofCandidate = opsBeneath(candidate);
  auto isShared = [&](Operation *op) {
    return ofValue.contains(op) && ofCandidate.contains(op);
  };
  if (!compareRoutes(value, candidate, isShared) ||
      readsStateOfSameRows(value, candidate))
    return std::nullopt;
  return compareRoutes(value, candidate, [](Operation *) { return false; });
}

} // namespace asap
