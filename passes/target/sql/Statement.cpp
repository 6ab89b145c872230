#include "passes/target/sql/Statement.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap::sql {

std::string clause(StringRef before, ArrayRef<std::string> list,
                   StringRef separator) {
  return list.empty() ? "" : before.str() + llvm::join(list, separator);
}

std::string orderBy(const Order &order, const std::string &qualifier) {
  return clause(
      " ORDER BY ", llvm::map_to_vector(order, [&](const OrderKey &key) {
        return qualifier + key.column + (key.descending ? " DESC" : "") +
               (key.nullsFirst ? " NULLS FIRST" : " NULLS LAST");
      }));
}

Statement::Statement(const Environment &environment, Operation *anyOp)
    : environment(environment),
      writer(environment.profile, environment.isExported
                                      ? std::nullopt
                                      : std::optional(environment.now)) {
  for (auto source : anyOp->getBlock()->getOps<pre::SourceOp>())
    tables.insert(source.getSymName().lower());
}

Relation Statement::relationOf(Value value) {
  auto isDone = [&](Operation *op) {
    Value result = op->getResult(0);
    // A window asks for the panes that it needs.
    if (emitted.contains(op) || panesOf(result))
      return true;
    if (auto view = views.find(op); view != views.end()) {
      emitted[op] = compute(view->second.groups->rows, view->second.values);
      return true;
    }
    auto stored = environment.stored.find(result);
    if (stored == environment.stored.end())
      return false;
    emitted[op] =
        readStored(stored->second, pre::schemaOf(result).getFields().size());
    return true;
  };
  visitInputsFirst(value.getDefiningOp(), isDone, [&](Operation *op) {
    // After a refusal, an op's inputs may lack their columns.
    Relation result = writer.refusal.empty() ? emit(op) : Relation();
    emitted[op] = std::move(result);
  });
  return emitted.lookup(value.getDefiningOp());
}

Emitted Statement::finish(const Relation &result, ArrayRef<std::string> names) {
  if (!writer.refusal.empty())
    return tl::unexpected(writer.refusal);
  std::string from = read(result);
  Names outputs, definitions = constants;
  for (auto [column, name] : llvm::zip(result.columns, names))
    outputs.push_back(llvm::formatv("{0}.{1} AS {2}", from, column, name));
  for (const Step &step : steps)
    if (step.readers > 0)
      definitions.push_back(writer.spell(
          step.isCheap || step.readers == 1 ? "step.inlined" : "step.shared",
          {step.name, step.select}));
  return writer.spell(
      "query", "WITH " + llvm::join(definitions, ",\n") + "\nSELECT " +
                   (outputs.empty() ? "NULL" : llvm::join(outputs, ", ")) +
                   " FROM " + from + orderBy(result.order, from + "."));
}

std::string Statement::newColumn() {
  return "c" + std::to_string(columnCount++);
}

std::string Statement::constant(const std::string &value) {
  if (!writer.profile.has("step.constant"))
    return value;
  std::string name = "asap_" + newColumn();
  constants.push_back(writer.spell("step.constant", {name, value}));
  return name;
}

std::string Statement::read(const Relation &input) {
  Step &step = steps[input.step];
  ++step.readers;
  return nestsSteps ? "(\n  " + step.select + ") AS " + step.name : step.name;
}

Relation Statement::select(ArrayRef<std::string> values,
                           const std::string &rest, bool isCheap) {
  Relation result{steps.size()};
  Names outputs;
  for (const std::string &value : values) {
    result.columns.push_back(newColumn());
    outputs.push_back(value + " AS " + result.columns.back());
  }
  // SQL has no rows without columns.
  if (outputs.empty())
    outputs.push_back("1 AS " + newColumn());
  std::string name = "t" + std::to_string(steps.size());
  while (tables.contains(name))
    name += '_';
  steps.push_back(
      {name, "SELECT " + llvm::join(outputs, ", ") + rest, isCheap});
  return result;
}

Relation Statement::selectInOrder(Names values, const std::string &rest,
                                  const Relation &input,
                                  const std::string &qualifier, bool isCheap) {
  size_t listed = values.size();
  for (const OrderKey &key : input.order)
    if (!llvm::is_contained(values, qualifier + key.column))
      values.push_back(qualifier + key.column);
  Relation result = select(values, rest, isCheap);
  result.order = input.order;
  for (OrderKey &key : result.order)
    key.column = result.columns[llvm::find(values, qualifier + key.column) -
                                values.begin()];
  result.columns.truncate(listed);
  return result;
}

Relation Statement::where(const Relation &input, const std::string &condition,
                          bool isCheap) {
  return selectInOrder(input.columns,
                       " FROM " + read(input) + " WHERE " + condition, input,
                       "", isCheap && steps[input.step].isCheap);
}

Relation Statement::compute(const Relation &input, const Names &values,
                            bool isCheap) {
  if (environment.isExported &&
      llvm::all_of(values, [&](const std::string &value) {
        return llvm::is_contained(input.columns, value);
      }))
    return {input.step, values, input.order};
  return selectInOrder(values, " FROM " + read(input), input, "", isCheap);
}

Relation Statement::extend(const Relation &input, const std::string &value) {
  Names values = input.columns;
  values.push_back(value);
  return selectInOrder(values, " FROM " + read(input), input);
}

Relation Statement::group(const Relation &input, const Names &keys,
                          ArrayRef<std::string> aggregates) {
  Names values = keys;
  llvm::append_range(values, aggregates);
  // With no keys there is one row, even if nothing is measured.
  return select(values, values.empty() ? ""
                                       : " FROM " + read(input) +
                                             clause(" GROUP BY ", keys));
}

std::string Statement::selectAll(const Relation &input) {
  return "SELECT " +
         (input.columns.empty() ? "1" : llvm::join(input.columns, ", ")) +
         " FROM " + read(input);
}

Relation Statement::stack(ArrayRef<Relation> inputs, StringRef setOperator) {
  std::string rest = " FROM " + read(inputs[0]);
  for (const Relation &input : inputs.drop_front())
    rest += (" " + setOperator + " " + selectAll(input)).str();
  return select(inputs[0].columns, rest);
}

RowScope Statement::scopeOf(Value value, const Relation &relation,
                            const std::string &qualifier) {
  RowScope scope;
  scope.row = pre::schemaOf(value);
  for (auto [field, name] : llvm::zip(scope.row.getFields(), relation.columns))
    scope.columns[field.getColumn()] = qualifier + name;
  return scope;
}

RowScope Statement::scopeOf(Value input, ValueRange reads) {
  RowScope scope = scopeOf(input, relationOf(input));
  for (Value other : reads) {
    scope.reads.push_back(selectAll(relationOf(other)));
    scope.readTypes.push_back(other.getType());
  }
  return scope;
}

} // namespace asap::sql
