#include "passes/frontend/sql/Plan.h"

#include "llvm/Support/Regex.h"

using namespace mlir;

namespace asap::sql {
using pre::JoinKind;

void reject(size_t position, const Twine &message) {
  throw Error{position, message.str()};
}

bool Plan::passesColumns() const {
  return kind != Kind::Project && kind != Kind::Aggregate &&
         kind != Kind::Stack;
}

bool onlyTests(JoinKind kind) {
  return kind == JoinKind::Semi || kind == JoinKind::Anti ||
         kind == JoinKind::Mark;
}

MeasureAttr mapExprs(MeasureAttr measure,
                     function_ref<ExprAttr(ExprAttr)> change) {
  auto arguments = llvm::map_to_vector(measure.getArguments(), change);
  return MeasureAttr::get(
      measure.getContext(), measure.getName(), arguments, measure.getDistinct(),
      measure.getFilter() ? change(measure.getFilter()) : nullptr, {});
}

ExprAttr substitute(ExprAttr expr, ArrayRef<Definition> definitions) {
  if (!expr)
    return expr;
  return pre::replaceParts(expr, [&](ExprAttr part) -> ExprAttr {
    if (ColumnAttr column = part.asColumn())
      for (const Definition &definition : definitions)
        if (definition.column == column)
          return definition.expr;
    return {};
  });
}

ColumnAttr Plans::addColumn(StringRef name, pre::SqlType type) {
  if (fields.size() == maxColumns)
    reject(0, "the query has more than " + Twine(maxColumns) + " columns");
  auto column =
      ColumnAttr::get(context, "id__" + std::to_string(fields.size()), name);
  numbers[column] = fields.size();
  fields.push_back(
      pre::FieldAttr::get(context, column, type.type, type.nullable));
  return column;
}

/// Takes the qualifiers that `addColumn` gives out of a type error.
static std::string withoutNumbers(std::string message) {
  static const llvm::Regex qualifier(R"(id__[0-9]+\.|"id__[0-9]+", )");
  // An error may cite a very long expression.
  constexpr size_t longest = 400;
  if (message.size() > longest)
    message = message.substr(0, message.rfind(' ', longest)) + " ...";
  while (qualifier.match(message))
    message = qualifier.sub("", message);
  return message;
}

Definition Plans::define(StringRef name, ExprAttr expr) {
  return {addColumn(name, typeOf(expr)), expr};
}

void Plans::setNullable(unsigned number) {
  pre::FieldAttr &field = fields[number];
  field = pre::FieldAttr::get(context, field.getColumn(), field.getType(),
                              /*nullable=*/true);
}

ColumnSet Plans::readsOf(ExprAttr expr) const {
  ColumnSet reads;
  if (expr)
    pre::anyPart(expr, [&](ExprAttr part) {
      if (ColumnAttr column = part.asColumn())
        reads.set(numberOf(column));
      return false;
    });
  return reads;
}

ColumnSet Plans::readsOf(MeasureAttr measure) const {
  ColumnSet reads = readsOf(measure.getFilter());
  for (ExprAttr argument : measure.getArguments())
    reads |= readsOf(argument);
  return reads;
}

pre::SchemaType Plans::rowOf(const ColumnSet &columns) const {
  SmallVector<pre::FieldAttr> row;
  for (unsigned number : columns)
    row.push_back(fields[number]);
  return pre::SchemaType::getRelation(context, row);
}

pre::Typed Plans::check(ExprAttr expr) const {
  return pre::sqlTypeOf(expr, rowOf(readsOf(expr))).map_error(withoutNumbers);
}

pre::Typed Plans::check(MeasureAttr measure, bool inWindow) const {
  return pre::sqlTypeOf(measure, rowOf(readsOf(measure)), inWindow)
      .map_error(withoutNumbers);
}

const Plan *Plans::add(Plan plan) {
  if (plans.size() == maxPlanSteps)
    reject(plan.position,
           "the query needs more than " + Twine(maxPlanSteps) + " steps");
  opaque.follow(plan);
  plan.index = plans.size();
  plan.columns.clear();
  plan.reads = readsOf(plan.predicate);
  for (const Definition &definition : plan.definitions) {
    plan.reads |= readsOf(definition.expr);
    plan.columns.set(numberOf(definition.column));
  }
  for (ColumnAttr output : plan.outputs)
    plan.columns.set(numberOf(output));
  for (MeasureAttr measure : plan.measures)
    plan.reads |= readsOf(measure);
  for (const std::vector<ExprAttr> &row : plan.rows)
    for (ExprAttr expr : row)
      plan.reads |= readsOf(expr);
  for (ExprAttr expr : plan.partition)
    plan.reads |= readsOf(expr);
  for (const Order &key : plan.order)
    plan.reads |= readsOf(key.expr);

  plan.free = plan.reads;
  for (const Plan *input : plan.inputs)
    plan.free.intersectWithComplement(input->columns);
  for (auto [side, input] : llvm::enumerate(plan.inputs)) {
    plan.free |= input->free;
    if (plan.passesColumns() && (side == 0 || !onlyTests(plan.join)))
      plan.columns |= input->columns;
  }
  return &plans.emplace_back(std::move(plan));
}

const Plan *Plans::over(Plan plan, ArrayRef<const Plan *> inputs) {
  plan.inputs.assign(inputs.begin(), inputs.end());
  return add(std::move(plan));
}

const Plan *Plans::filter(const Plan *input, ExprAttr predicate) {
  if (!predicate)
    return input;
  return add({.kind = Plan::Kind::Filter,
              .position = input->position,
              .inputs = {input},
              .predicate = predicate});
}

const Plan *Plans::extend(const Plan *input,
                          std::vector<Definition> definitions) {
  if (definitions.empty())
    return input;
  return add({.kind = Plan::Kind::Extend,
              .position = input->position,
              .inputs = {input},
              .definitions = std::move(definitions)});
}

const Plan *Plans::project(const Plan *input,
                           std::vector<Definition> definitions) {
  return add({.kind = Plan::Kind::Project,
              .position = input->position,
              .inputs = {input},
              .definitions = std::move(definitions)});
}

const Plan *Plans::join(JoinKind kind, const Plan *left, const Plan *right,
                        ExprAttr predicate, ColumnAttr mark) {
  if (kind == JoinKind::Inner || kind == JoinKind::Cross)
    kind = predicate ? JoinKind::Inner : JoinKind::Cross;
  return add({.kind = Plan::Kind::Join,
              .position = right->position,
              .inputs = {left, right},
              .predicate = predicate,
              .outputs = mark ? std::vector{mark} : std::vector<ColumnAttr>(),
              .join = kind});
}

} // namespace asap::sql
