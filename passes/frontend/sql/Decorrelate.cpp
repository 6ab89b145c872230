#include "passes/frontend/sql/Decorrelate.h"

#include "dialects/catalog/Measures.h"

using namespace mlir;

namespace asap::sql {
namespace {
using pre::JoinKind;
using pre::makeColumn;
using Kind = Plan::Kind;
using Terms = SmallVector<ExprAttr>;

bool hasOneRow(const Plan *plan) {
  while (plan->kind == Kind::Extend || plan->kind == Kind::Project)
    plan = plan->inputs[0];
  return plan->isGlobalAggregate() ||
         (plan->kind == Kind::Values && plan->rows.size() == 1);
}

bool isInner(JoinKind kind) {
  return kind == JoinKind::Inner || kind == JoinKind::Cross;
}

/// A global aggregate that is given keys loses the row of each empty group, and
/// a left join brings it back as NULLs. That is right for all but a count, so
/// this renames the counts and returns their old columns' definitions.
std::vector<Definition> detachCounts(Plans &plans, Plan &aggregate) {
  MLIRContext *context = plans.getContext();
  std::vector<Definition> counts;
  for (auto [measure, output] :
       llvm::zip(aggregate.measures, aggregate.outputs)) {
    if (catalog::measure(measure.getName()).sql.nulls !=
        catalog::SqlSignature::Never)
      continue;
    ColumnAttr padded = plans.addColumn(
        output.getName(), {plans.typeOf(makeColumn(output)).type, true});
    counts.push_back({output, pre::makeCall(context, "coalesce",
                                            {makeColumn(padded),
                                             pre::makeInteger(context, 0)})});
    output = padded;
  }
  return counts;
}

/// The plain shapes: conditions on the outer row rise to the top of a plan.
class Lifter {
public:
  Lifter(Plans &plans, const ColumnSet &outer) : plans(plans), outer(outer) {}

  /// A plan that does not read the outer row, and that is `plan` once filtered
  /// by what this adds to `terms`. Null if there is none.
  const Plan *lift(const Plan *plan, Terms &terms) {
    if (!plan->free.intersects(outer))
      return plan;
    if (plan->kind == Kind::Join)
      return liftJoin(*plan, terms);
    if (plan->kind == Kind::Aggregate)
      return plan->isGlobalAggregate() ? nullptr : liftAggregate(*plan, terms);
    bool commutes =
        plan->kind == Kind::Filter || plan->kind == Kind::Sort ||
        (plan->kind == Kind::Extend && !plan->reads.intersects(outer));
    const Plan *input = commutes ? lift(plan->inputs[0], terms) : nullptr;
    if (!input || plan->kind == Kind::Sort)
      return input;
    return plan->kind == Kind::Filter
               ? plans.filter(input, keepLocal(plan->predicate, terms))
               : plans.over(*plan, input);
  }

  /// `left` with the columns of `right`, which has one row for each of its
  /// rows. Null if the shape is not a plain one.
  const Plan *attach(const Plan *left, const Plan *right) {
    if (right->kind == Kind::Extend) {
      const Plan *input = attach(left, right->inputs[0]);
      return input ? plans.over(*right, input) : nullptr;
    }
    if (right->kind == Kind::Values && right->outputs.empty())
      return left;
    if (!right->free.intersects(outer))
      return plans.join(JoinKind::Cross, left, right, {});
    if (right->kind != Kind::Aggregate)
      return nullptr;
    Plan aggregate = *right;
    std::vector<Definition> counts = detachCounts(plans, aggregate);
    Terms terms;
    const Plan *groups = liftAggregate(aggregate, terms);
    if (!groups)
      return nullptr;
    return plans.extend(
        plans.join(JoinKind::Left, left, groups, pre::makeAnd(terms)), counts);
  }

private:
  ExprAttr keepLocal(ExprAttr predicate, Terms &lifted) {
    Terms local;
    for (ExprAttr term : pre::conjunctsOf(predicate))
      (plans.readsOf(term).intersects(outer) ? lifted : local).push_back(term);
    return pre::makeAnd(local);
  }

  const Plan *liftJoin(const Plan &join, Terms &terms) {
    if (!isInner(join.join) &&
        (join.join == JoinKind::Full || join.reads.intersects(outer) ||
         join.inputs[1]->free.intersects(outer)))
      return nullptr;
    const Plan *left = lift(join.inputs[0], terms);
    const Plan *right = left ? lift(join.inputs[1], terms) : nullptr;
    if (!right)
      return nullptr;
    return plans.join(join.join, left, right, keepLocal(join.predicate, terms),
                      join.outputs.empty() ? nullptr : join.outputs[0]);
  }

  /// An equality with the outer row picks whole groups, once its inner side is
  /// a key.
  const Plan *liftAggregate(Plan aggregate, Terms &terms) {
    Terms beneath;
    const Plan *input = aggregate.reads.intersects(outer)
                            ? nullptr
                            : lift(aggregate.inputs[0], beneath);
    if (!input)
      return nullptr;
    auto readsInput = [&](ExprAttr expr) {
      return plans.readsOf(expr).intersects(input->columns);
    };
    for (ExprAttr term : beneath) {
      if (!readsInput(term)) {
        terms.push_back(term);
        continue;
      }
      if (term.getKind() != pre::ExprKind::Binary ||
          term.getOperator() != pre::BinaryOperator::Eq)
        return nullptr;
      ExprAttr own = term.getOperands()[0], other = term.getOperands()[1];
      if (readsInput(other))
        std::swap(own, other);
      // A coercion of the key could make two groups equal.
      Type type = plans.typeOf(own).type;
      if (readsInput(other) || plans.readsOf(own).intersects(outer) ||
          pre::commonType(type, plans.typeOf(other).type) != type)
        return nullptr;
      aggregate.definitions.push_back(plans.define("key", own));
      terms.push_back(pre::makeBinary(
          pre::BinaryOperator::Eq,
          makeColumn(aggregate.definitions.back().column), other));
    }
    return plans.over(std::move(aggregate), input);
  }

  Plans &plans;
  const ColumnSet &outer;
};

/// The general scheme. The domain is the distinct values of the outer columns.
/// It is joined in at the leaves, and every step above keeps its values apart.
class Domain {
public:
  Domain(Plans &plans, const Plan *left, const ColumnSet &outer)
      : plans(plans), outer(outer) {
    for (unsigned number : outer)
      keys.push_back({plans.column(number), makeColumn(plans.column(number))});
    values = plans.add({.kind = Kind::Aggregate,
                        .position = left->position,
                        .inputs = {left},
                        .definitions = keys});
  }

  /// Joins `left`, which has the outer columns, to the rows of `right` that
  /// belong to the same values of them.
  const Plan *join(JoinKind kind, const Plan *left, const Plan *right,
                   ExprAttr predicate, ColumnAttr mark = {}) {
    return joinPushed(kind, left, push(right), predicate, mark);
  }

private:
  /// The rows of `plan` for each value of the domain, beside that value.
  const Plan *push(const Plan *plan) {
    if (const Plan *known = pushed.lookup(plan))
      return known;
    const Plan *result = plan->free.intersects(outer)
                             ? pushThrough(*plan)
                             : plans.join(JoinKind::Cross, values, plan, {});
    return pushed[plan] = result;
  }

  const Plan *pushThrough(Plan plan) {
    if (plan.kind == Kind::Join)
      return pushJoin(plan);
    if (plan.kind == Kind::Values) {
      plan.kind = Kind::Stack;
      plan.inputs.assign(plan.rows.size(), values);
    } else {
      for (const Plan *&input : plan.inputs)
        input = push(input);
    }

    bool wasGlobal = plan.isGlobalAggregate();
    for (const Definition &key : keys) {
      if (plan.kind == Kind::Project || plan.kind == Kind::Aggregate) {
        plan.definitions.push_back(key);
      } else if (plan.kind == Kind::Stack) {
        plan.outputs.push_back(key.column);
        for (std::vector<ExprAttr> &row : plan.rows)
          row.push_back(key.expr);
      } else if (plan.kind != Kind::Filter && plan.kind != Kind::Extend) {
        plan.partition.push_back(key.expr);
      }
    }
    if (!wasGlobal)
      return plans.add(std::move(plan));
    std::vector<Definition> counts = detachCounts(plans, plan);
    return plans.extend(
        joinPushed(JoinKind::Left, values, plans.add(std::move(plan)), {}),
        counts);
  }

  const Plan *pushJoin(const Plan &plan) {
    const Plan *left = plan.inputs[0], *right = plan.inputs[1];
    if (plan.join == JoinKind::Full)
      return pushFullJoin(plan);
    if (!right->free.intersects(outer))
      return plans.over(plan, {push(left), right});
    if (isInner(plan.join) && !left->free.intersects(outer))
      return plans.over(plan, {left, push(right)});
    return join(plan.join, push(left), right, plan.predicate,
                plan.outputs.empty() ? nullptr : plan.outputs[0]);
  }

  /// Either side may be padded, so the domain's value comes from the other.
  const Plan *pushFullJoin(const Plan &plan) {
    auto [left, leftKeys] = rename(push(plan.inputs[0]));
    auto [right, rightKeys] = rename(push(plan.inputs[1]));
    Terms terms = pre::conjunctsOf(substitute(plan.predicate, leftKeys));
    std::vector<Definition> merged;
    for (auto [a, b] : llvm::zip(leftKeys, rightKeys)) {
      terms.push_back(same(a.expr, b.expr));
      merged.push_back({a.column, pre::makeCall(plans.getContext(), "coalesce",
                                                {a.expr, b.expr})});
    }
    return plans.extend(
        plans.join(JoinKind::Full, left, right, pre::makeAnd(terms)), merged);
  }

  const Plan *joinPushed(JoinKind kind, const Plan *left, const Plan *right,
                         ExprAttr predicate, ColumnAttr mark = {}) {
    auto [renamed, copies] = rename(right);
    Terms terms = pre::conjunctsOf(predicate);
    for (const Definition &copy : copies)
      terms.push_back(same(makeColumn(copy.column), copy.expr));
    return plans.join(kind, left, renamed, pre::makeAnd(terms), mark);
  }

  /// `plan` with new columns in place of the outer ones, and each outer column
  /// defined as its new one.
  std::pair<const Plan *, std::vector<Definition>> rename(const Plan *plan) {
    std::vector<Definition> kept, copies;
    for (unsigned number : plan->columns) {
      ColumnAttr column = plans.column(number);
      if (!outer.test(number)) {
        kept.push_back({column, makeColumn(column)});
        continue;
      }
      kept.push_back(plans.define(column.getName(), makeColumn(column)));
      copies.push_back({column, makeColumn(kept.back().column)});
    }
    return {plans.project(plan, std::move(kept)), copies};
  }

  ExprAttr same(ExprAttr a, ExprAttr b) {
    return plans.typeOf(a).nullable
               ? pre::makeCall(plans.getContext(), "is_not_distinct", {a, b})
               : pre::makeBinary(pre::BinaryOperator::Eq, a, b);
  }

  Plans &plans;
  const ColumnSet &outer;
  std::vector<Definition> keys;
  const Plan *values;
  DenseMap<const Plan *, const Plan *> pushed;
};
} // namespace

const Plan *joinDependent(Plans &plans, JoinKind kind, const Plan *left,
                          const Plan *right, ExprAttr predicate,
                          ColumnAttr mark) {
  // A test needs its select list only in the predicate, which sees both sides.
  if (onlyTests(kind) && right->kind == Kind::Extend &&
      right->reads.intersects(left->columns)) {
    predicate = substitute(predicate, right->definitions);
    right = right->inputs[0];
  }
  bool addsOneRow = !predicate && !onlyTests(kind) && kind != JoinKind::Full &&
                    hasOneRow(right);
  ColumnSet outer = right->free & left->columns;
  if (outer.empty())
    return plans.join(addsOneRow ? JoinKind::Cross : kind, left, right,
                      predicate, mark);

  Lifter lifter(plans, outer);
  if (addsOneRow) {
    if (const Plan *attached = lifter.attach(left, right))
      return attached;
    kind = JoinKind::Left;
  }
  Terms terms = pre::conjunctsOf(predicate);
  if (const Plan *lifted = lifter.lift(right, terms))
    return plans.join(kind, left, lifted, pre::makeAnd(terms), mark);
  return Domain(plans, left, outer).join(kind, left, right, predicate, mark);
}

} // namespace asap::sql
