// Natives that take conditions apart and put them together.

#include "rules/natives/Relational.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

/// Whether `expr` can differ between values that are equal, such as 0.0 and
/// -0.0, or a month and 30 days.
bool tellsEqualsApart(ExprAttr expr, SchemaType row) {
  if (expr.asColumn())
    return isa<FloatType, IntervalType, ListType, StructType, MapType>(
        typeIn(expr, row));
  bool compares =
      expr.getKind() == ExprKind::In || isCall(expr, "is_null") ||
      isCall(expr, "is_not_distinct") ||
      (expr.getKind() == ExprKind::Binary && isComparison(expr.getOperator()));
  return llvm::any_of(expr.getOperands(), [&](ExprAttr operand) {
    return !(compares && operand.asColumn()) && tellsEqualsApart(operand, row);
  });
}

SmallVector<ExprAttr> termsOf(ExprAttr condition) {
  SmallVector<ExprAttr> terms = conjunctsOf(condition);
  llvm::erase_if(terms, [](ExprAttr term) { return term.asBool() == true; });
  return terms;
}

ExprAttr allOf(Match &match, ArrayRef<ExprAttr> terms) {
  return terms.empty() ? makeBool(match.getContext(), true) : makeAnd(terms);
}

/// The columns that the condition of `op` may read.
SchemaType rowOf(Operation *op) {
  auto join = dyn_cast<JoinOp>(op);
  if (!join)
    return schemaOf(op->getResult(0));
  SmallVector<FieldAttr> fields(schemaOf(join.getLhs()).getFields());
  llvm::append_range(fields, schemaOf(join.getRhs()).getFields());
  return SchemaType::getRelation(op->getContext(), fields);
}

enum class Passing { FewerRows, SameRows, SameKeys };

template <Passing passing>
ExprAttr termsOn(Match &, Operation *op, ArrayAttr columns) {
  SmallVector<ExprAttr> terms = termsOf(conditionOf(op));
  if (terms.empty())
    return {};
  SchemaType row = rowOf(op);
  llvm::SmallDenseSet<Attribute, 16> allowed(columns.begin(), columns.end());
  size_t total = terms.size();
  llvm::erase_if(terms, [&](ExprAttr term) {
    return anyPart(term,
                   [&](ExprAttr part) {
                     return part.asColumn() &&
                            !allowed.contains(part.asColumn());
                   }) ||
           (passing == Passing::SameKeys && tellsEqualsApart(term, row));
  });
  // The terms that stay behind may be what keeps this one from failing.
  if (passing == Passing::FewerRows || terms.size() < total)
    llvm::erase_if(terms, [&](ExprAttr term) { return canFail(term, row); });
  return makeAnd(terms);
}

ExprAttr safeTermsOf(Match &, Operation *op) {
  SmallVector<ExprAttr> terms = termsOf(conditionOf(op));
  llvm::erase_if(terms,
                 [&](ExprAttr term) { return canFail(term, rowOf(op)); });
  return makeAnd(terms);
}

ExprAttr termsBeside(Match &match, Operation *op, ExprAttr other) {
  return termsOf(other).empty() ? makeAnd(termsOf(conditionOf(op)))
                                : safeTermsOf(match, op);
}

ExprAttr without(Match &match, ExprAttr condition, ExprAttr removed) {
  SmallVector<ExprAttr> terms = termsOf(condition), gone = termsOf(removed);
  llvm::SmallDenseSet<ExprAttr, 8> lookup(gone.begin(), gone.end());
  llvm::erase_if(terms, [&](ExprAttr term) { return lookup.contains(term); });
  return allOf(match, terms);
}

ExprAttr both(Match &match, ExprAttr a, ExprAttr b) {
  SmallVector<ExprAttr> terms = termsOf(a);
  terms.append(termsOf(b));
  return allOf(match, terms);
}

ExprAttr commonTerms(Match &match, ExprAttr a, ExprAttr b) {
  return makeAnd(termsOf(without(match, a, without(match, a, b))));
}

ExprAttr factored(Match &match, Operation *op) {
  ExprAttr condition = conditionOf(op);
  SmallVector<ExprAttr> terms;
  for (ExprAttr term : conjunctsOf(condition)) {
    SmallVector<ExprAttr> common;
    if (term.getKind() == ExprKind::Or)
      common = termsOf(term.getOperands()[0]);
    llvm::erase_if(common, [&](ExprAttr candidate) {
      return llvm::any_of(term.getOperands(),
                          [&](ExprAttr branch) {
                            return !llvm::is_contained(conjunctsOf(branch),
                                                       candidate);
                          }) ||
             canFail(candidate, rowOf(op));
    });
    if (common.empty()) {
      terms.push_back(term);
      continue;
    }
    terms.append(common);
    auto rest = llvm::map_to_vector(term.getOperands(), [&](ExprAttr branch) {
      return without(match, branch, makeAnd(common));
    });
    if (llvm::none_of(rest,
                      [](ExprAttr left) { return left.asBool() == true; }))
      terms.push_back(makeOr(rest));
  }
  ExprAttr result = makeAnd(terms);
  return result == condition ? nullptr : result;
}

ExprAttr ownCondition(Match &, Operation *op) { return conditionOf(op); }

bool isTrue(Match &, ExprAttr condition) { return termsOf(condition).empty(); }

ExprAttr unlessTrue(Match &match, ExprAttr condition) {
  return isTrue(match, condition) ? nullptr : condition;
}

bool isKind(Match &, JoinOp join, ArrayAttr kinds) {
  return llvm::is_contained(
      kinds, StringAttr::get(join.getContext(), stringifyEnum(join.getKind())));
}

Attribute kindWith(Match &match, JoinOp join, ExprAttr condition) {
  using enum JoinKind;
  if (join.getKind() != Inner && join.getKind() != Cross)
    return join.getKindAttr();
  return JoinKindAttr::get(match.getContext(),
                           isTrue(match, condition) ? Cross : Inner);
}

} // namespace

bool isPlainRelation(Operation *op) {
  return op->getNumResults() == 1 && isRelation(op->getResult(0)) &&
         (!isa<FilterOp, ProjectOp>(op) || op->getNumOperands() == 1);
}

ExprAttr conditionOf(Operation *op) {
  if (!isa<FilterOp, ScanOp, JoinOp>(op) || !isPlainRelation(op))
    return {};
  auto condition = op->getAttrOfType<ExprAttr>("predicate");
  return condition ? condition : makeBool(op->getContext(), true);
}

std::vector<Native> conditionNatives() {
  using enum Native::Kind;
  return {
      define("ConditionOf", Constraint, ownCondition),
      define("IsTrue", Constraint, isTrue),
      define("SafeTermsOf", Constraint, safeTermsOf),
      define("SafeTermsOn", Constraint, termsOn<Passing::FewerRows>),
      define("TermsOn", Constraint, termsOn<Passing::SameRows>),
      define("KeyTermsOn", Constraint, termsOn<Passing::SameKeys>),
      define("TermsBeside", Constraint, termsBeside),
      define("Factored", Constraint, factored),
      define("Common", Constraint, commonTerms),
      define("Both", Rewrite, both),
      define("Without", Rewrite, without),
      define("UnlessTrue", Rewrite, unlessTrue),
      define("IsKind", Constraint, isKind),
      define("KindWith", Rewrite, kindWith),
  };
}

} // namespace asap
