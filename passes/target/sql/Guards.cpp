// Keeps a term that can fail away from the rows that other terms exclude, as in
// `kind = 'a' AND CAST(value AS bigint) > 1`. The IR keeps terms in no order,
// and an engine merges and reorders filters, so only a CASE can promise that.

#include "passes/target/sql/Statement.h"

#include "dialects/pre/Expr.h"
#include "dialects/pre/Relations.h"
#include "dialects/pre/SqlFailures.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <map>

using namespace mlir;
using namespace asap::pre;

namespace asap::sql {

static std::string allOf(ArrayRef<std::string> terms) {
  return "(" + llvm::join(terms, " AND ") + ")";
}

static std::string onlyWhere(ArrayRef<std::string> guards,
                             const std::string &value, StringRef otherwise) {
  if (guards.empty())
    return value;
  return llvm::formatv("CASE WHEN {0} THEN {1} ELSE {2} END", allOf(guards),
                       value, otherwise);
}

Names ExpressionWriter::attempts(ArrayRef<ExprAttr> failing,
                                 const RowScope &scope, StringRef test) {
  // DuckDB cannot try a subquery.
  if (failing.size() < 2 || !profile.has("try") || !scope.reads.empty())
    return {};
  llvm::SaveAndRestore attempting(isAttempt, true);
  Names tests;
  for (ExprAttr term : failing)
    tests.push_back(
        "coalesce(" +
        spell("try", {Profile::fill(test, expression(term, scope))}) +
        ", true)");
  return tests;
}

std::string ExpressionWriter::guarded(ArrayRef<ExprAttr> failing, Names guards,
                                      const RowScope &scope) {
  guards.append(attempts(failing, scope, "$0 IS TRUE"));
  Names terms;
  for (ExprAttr term : failing)
    terms.push_back(condition(term, scope));
  return onlyWhere(guards, terms.size() == 1 ? terms[0] : allOf(terms),
                   "false");
}

std::string ExpressionWriter::condition(ExprAttr expr, const RowScope &scope) {
  return expr.getKind() == ExprKind::And || expr.getKind() == ExprKind::Or
             ? junction(expr, scope, /*isCondition=*/true)
             : expression(expr, scope);
}

std::string ExpressionWriter::junction(ExprAttr expr, const RowScope &scope,
                                       bool isCondition) {
  bool isAnd = expr.getKind() == ExprKind::And;
  auto join = [&](ArrayRef<std::string> terms) {
    return "(" + llvm::join(terms, isAnd ? " AND " : " OR ") + ")";
  };
  Names terms;
  SmallVector<ExprAttr> failing;
  for (ExprAttr term : expr.getOperands()) {
    if (!isAttempt && canFail(term, scope.row))
      failing.push_back(term);
    else
      terms.push_back(expression(term, scope));
  }
  if (failing.empty())
    return join(terms);
  if (isAnd && isCondition) {
    terms.push_back(guarded(failing, terms, scope));
    return join(terms);
  }

  StringRef decided = isAnd ? "false" : "true";
  std::string isUndecided =
      isAnd ? "coalesce($0, true)" : "NOT coalesce($0, false)";
  Names guards = attempts(failing, scope, isUndecided), rest;
  if (!terms.empty())
    guards.push_back(Profile::fill(isUndecided, join(terms)));
  for (ExprAttr term : failing)
    rest.push_back(isCondition ? condition(term, scope)
                               : expression(term, scope));
  terms.push_back(onlyWhere(guards, join(rest), decided));
  return join(terms);
}

namespace {

/// The tables that a condition's rows are joined from, and the filters that
/// those rows have passed. Here a table is any op but a filter or a join.
class RowOrigins {
public:
  /// A bit for each table. Those past the last bit share it.
  using Tables = uint64_t;

  /// With `holds`, every row meets the conditions of `rows`: none is padded.
  void add(Value rows, bool holds = true) {
    Operation *op = rows.getDefiningOp();
    for (; isa<FilterOp, TimeRangeOp>(op);
         op = op->getOperand(0).getDefiningOp())
      if (holds && op->getNumOperands() == 1)
        passed.push_back(op);
    if (auto join = dyn_cast<JoinOp>(op))
      return addSides(join, holds);
    if (holds && isa<ScanOp>(op))
      passed.push_back(op);
    for (ColumnAttr column : schemaOf(op->getResult(0)).getColumns())
      tables[column] = nextTable;
    nextTable = std::max(nextTable, nextTable << 1);
  }

  Tables readBy(ExprAttr expr) const {
    Tables read = 0;
    anyPart(expr, [&](ExprAttr part) {
      read |= tables.lookup(part.asColumn());
      return false;
    });
    return read;
  }

  /// Whether `term` compares some tables with others, as a join's key does.
  bool isKey(ExprAttr term) const {
    bool compares = term.getKind() == ExprKind::Binary
                        ? isComparison(term.getOperator())
                        : term.getKind() == ExprKind::Call &&
                              term.getFunction() == "is_not_distinct";
    if (!compares)
      return false;
    Tables left = readBy(term.getOperands()[0]),
           right = readBy(term.getOperands()[1]);
    return left && right && !(left & right);
  }

  /// Scans, filters and time ranges.
  SmallVector<Operation *> passed;

private:
  void addSides(JoinOp join, bool holds) {
    using enum JoinKind;
    JoinKind kind = join.getKind();
    add(join.getLhs(), holds && kind != Right && kind != Full);
    if (kind != Semi && kind != Anti && kind != Mark)
      add(join.getRhs(),
          holds && (kind == Inner || kind == Cross || kind == Right));
  }

  DenseMap<ColumnAttr, Tables> tables;
  Tables nextTable = 1;
};

} // namespace

std::string Statement::conditionOver(ValueRange inputs, ExprAttr predicate,
                                     const RowScope &scope) {
  if (!canFail(predicate, scope.row))
    return writer.expression(predicate, scope);
  RowOrigins origins;
  for (Value input : inputs)
    origins.add(input);

  // A guard that read another table would keep the engine from filtering before
  // it joins, and a guarded key from joining by it.
  Names terms;
  std::map<RowOrigins::Tables, SmallVector<ExprAttr>> failing;
  SmallVector<std::pair<RowOrigins::Tables, std::string>> guards;
  for (ExprAttr term : conjunctsOf(predicate)) {
    bool isSafe = !canFail(term, scope.row);
    if (isSafe || origins.isKey(term))
      terms.push_back(writer.condition(term, scope));
    else
      failing[origins.readBy(term)].push_back(term);
    if (isSafe)
      guards.emplace_back(origins.readBy(term), terms.back());
  }
  for (Operation *op : origins.passed) {
    if (std::string times = timesKeptBy(op, scope); !times.empty())
      guards.emplace_back(
          origins.readBy(makeColumn(schemaOf(op->getResult(0)).getTime())),
          times);
    for (ExprAttr term :
         conjunctsOf(op->getAttrOfType<ExprAttr>("predicate"))) {
      RowOrigins::Tables read = origins.readBy(term);
      if (!canFail(term, scope.row))
        guards.emplace_back(read, writer.expression(term, scope));
      else if (failing.contains(read))
        failing[read].push_back(term);
    }
  }
  for (const auto &[read, group] : failing) {
    Names own;
    for (const auto &[needed, guard] : guards)
      if (!(needed & ~read))
        own.push_back(guard);
    terms.push_back(writer.guarded(group, own, scope));
  }
  return allOf(terms);
}

} // namespace asap::sql
