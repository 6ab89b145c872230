// Natives about the columns of relations, and about moving ops past one
// another.

#include "rules/engine/Normalizer.h"
#include "rules/natives/Relational.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace asap::pre;

namespace asap {
namespace {

/// A chain of projections that each read a column twice doubles at every step.
constexpr size_t maxInlinedGrowth = 512;
constexpr size_t maxInlinedDepth = 64;

struct Extent {
  size_t size = 1, depth = 1;
};

/// Restates what reads the output of a projection in terms of its input.
class Inliner {
public:
  explicit Inliner(ProjectOp project)
      : context(project.getContext()), input(schemaOf(project.getInput())),
        output(project.getType()) {
    for (auto [column, expr] :
         llvm::zip(project.getColumns(), project.getExprs()))
      definitions[column] = cast<ExprAttr>(expr);
  }

  /// Null if it cannot be done.
  Attribute restate(Attribute attr) {
    return TypeSwitch<Attribute, Attribute>(attr)
        .Case<ExprAttr, ColumnAttr, SortKeyAttr, MeasureAttr, ArrayAttr>(
            [&](auto known) { return visit(known); })
        .Default(Attribute());
  }

private:
  Extent extentOf(ExprAttr expr, bool inlined) {
    if (ExprAttr definition =
            inlined ? definitions.lookup(expr.asColumn()) : nullptr)
      return extentOf(definition, false);
    Extent extent;
    for (ExprAttr operand : expr.getOperands()) {
      Extent part = extentOf(operand, inlined);
      extent = {extent.size + part.size,
                std::max(extent.depth, part.depth + 1)};
    }
    return extent;
  }

  ExprAttr visit(ExprAttr expr) {
    if (expr.asColumn())
      return definitions.lookup(expr.asColumn());
    Extent before = extentOf(expr, false), after = extentOf(expr, true);
    if (after.size > before.size + maxInlinedGrowth ||
        after.depth > std::max(before.depth, maxInlinedDepth))
      return {};
    ExprAttr result = replaceParts(expr, [&](ExprAttr part) {
      return definitions.lookup(part.asColumn());
    });
    // Canonical form can drop the operator that gave a bare NULL its type.
    Type type = typeIn(expr, output);
    return type && type == typeIn(result, input) ? result : nullptr;
  }

  ColumnAttr visit(ColumnAttr column) {
    ExprAttr definition = definitions.lookup(column);
    return definition ? definition.asColumn() : nullptr;
  }

  SortKeyAttr visit(SortKeyAttr key) {
    ColumnAttr column = visit(key.getColumn());
    return column ? SortKeyAttr::get(context, column, key.getDescending(),
                                     key.getNullsFirst())
                  : nullptr;
  }

  MeasureAttr visit(MeasureAttr measure) {
    SmallVector<ExprAttr> arguments;
    for (ExprAttr argument : measure.getArguments()) {
      ExprAttr restated = arguments.emplace_back(visit(argument));
      if (!restated || (argument.asColumn() && !restated.asColumn()))
        return {};
    }
    ExprAttr filter = measure.getFilter();
    if (filter)
      filter = visit(filter);
    if (measure.getFilter() && !filter)
      return {};
    return MeasureAttr::get(context, measure.getName(), arguments,
                            measure.getDistinct(), filter, ColumnAttr());
  }

  ArrayAttr visit(ArrayAttr list) {
    SmallVector<Attribute> items;
    for (Attribute item : list)
      if (!items.emplace_back(restate(item)))
        return {};
    return ArrayAttr::get(context, items);
  }

  MLIRContext *context;
  SchemaType input, output;
  llvm::SmallDenseMap<Attribute, ExprAttr, 16> definitions;
};

Attribute inlined(Match &, Attribute attr, ProjectOp project) {
  return isPlainRelation(project) ? Inliner(project).restate(attr) : nullptr;
}

ArrayAttr columnsOf(Match &match, Value rows) {
  return isRelation(rows) ? listOf(match, schemaOf(rows).getColumns())
                          : nullptr;
}

ArrayAttr keysOf(Match &match, Operation *op) {
  if (!isPlainRelation(op))
    return {};
  if (auto aggregate = dyn_cast<AggregateOp>(op))
    return listOf(match, aggregate.getReduction().getKeys());
  if (auto dedup = dyn_cast<DedupOp>(op))
    return dedup.getColumns() ? dedup.getColumnsAttr()
                              : columnsOf(match, dedup);
  if (!isa<WindowOp, SortOp, LimitOp>(op))
    return {};
  auto partition = op->getAttrOfType<ArrayAttr>("partition");
  return partition ? partition : match.getArrayAttr({});
}

ArrayAttr uncoercedColumnsOf(Match &match, Operation *op) {
  if (!isa<ConcatOp, SetOp>(op) || !isPlainRelation(op))
    return {};
  SmallVector<Attribute> columns;
  ArrayRef<FieldAttr> fields = schemaOf(op->getResult(0)).getFields();
  for (size_t i = 0; i < fields.size(); ++i)
    if (llvm::all_of(op->getOperands(), [&](Value input) {
          return schemaOf(input).getFields()[i].getType() ==
                 fields[i].getType();
        }))
      columns.push_back(fields[i].getColumn());
  return match.getArrayAttr(columns);
}

bool isPlain(Match &, Operation *op) { return isPlainRelation(op); }

bool isIdentity(Match &, ProjectOp project) {
  return isPlainRelation(project) &&
         project.getType().getColumns() ==
             schemaOf(project.getInput()).getColumns() &&
         llvm::all_of(llvm::zip(project.getColumns(), project.getExprs()),
                      [](auto pair) {
                        return cast<ExprAttr>(std::get<1>(pair)).asColumn() ==
                               std::get<0>(pair);
                      });
}

bool readsOutputOf(Match &, ArrayAttr exprs, MeasureAttr function) {
  ColumnAttr output = function.getOutput();
  return llvm::any_of(exprs, [&](Attribute item) {
    auto expr = dyn_cast<ExprAttr>(item);
    return expr && anyPart(expr, [&](ExprAttr part) {
             return part.asColumn() == output;
           });
  });
}

ExprAttr newOutputOf(Match &, MeasureAttr function, Value rows) {
  return isRelation(rows) && !schemaOf(rows).getField(function.getOutput())
             ? makeColumn(function.getOutput())
             : nullptr;
}

ArrayAttr outputsOf(Match &match, AggregateOp like, ArrayAttr keys,
                    ArrayAttr measures) {
  ArrayRef<FieldAttr> fields = like.getType().getFields();
  if (!isPlainRelation(like) ||
      keys.size() + measures.size() != fields.size() ||
      !llvm::all_of(keys, llvm::IsaPred<ColumnAttr>))
    return {};
  auto outputs = llvm::map_to_vector(columnsIn(keys), makeColumn);
  llvm::SmallDenseMap<Attribute, Attribute> owners;
  for (Attribute key : keys)
    owners[key] = key;
  for (Attribute item : measures) {
    auto measure = dyn_cast<MeasureAttr>(item);
    if (!measure || measure.picksRows() ||
        owners.try_emplace(measure.getOutput(), measure).first->second !=
            measure)
      return {};
    ExprAttr output = makeColumn(measure.getOutput());
    Type type = fields[outputs.size()].getType();
    bool widens = measure.getName() == "count" && !type.isInteger(64);
    outputs.push_back(widens ? makeCast(output, type) : output);
  }
  return listOf(match, outputs);
}

Attribute groupBy(Match &match, ArrayAttr keys) {
  return llvm::all_of(keys, llvm::IsaPred<ColumnAttr>)
             ? ReductionAttr::get(match.getContext(), ReductionKind::By,
                                  columnsIn(keys))
             : nullptr;
}

ArrayAttr unique(Match &match, ArrayAttr list) {
  return listOf(match, llvm::SetVector<Attribute>(list.begin(), list.end()));
}

ArrayAttr append(Match &match, ArrayAttr list, Attribute item) {
  SmallVector<Attribute> items(list.getValue());
  items.push_back(item);
  return match.getArrayAttr(items);
}

bool isEmpty(Match &, ArrayAttr list) { return list.empty(); }

bool haveSameItems(Match &, ArrayAttr a, ArrayAttr b) {
  return DenseSet<Attribute>(a.begin(), a.end()) ==
         DenseSet<Attribute>(b.begin(), b.end());
}

bool hasOneReader(Match &, Operation *op) { return op->hasOneUse(); }

Attribute attrOf(Match &, Operation *op, StringAttr name) {
  return op->getAttr(name);
}

Value overAll(Match &match, Operation *op, ValueRange inputs) {
  Operation *copy = op->clone();
  copy->setOperands(inputs);
  inferAgain(copy);
  return match.insert(copy)->getResult(0);
}

Value over(Match &match, Operation *op, Value input) {
  return overAll(match, op, input);
}

SmallVector<Value> filterEach(Match &match, ValueRange inputs,
                              ExprAttr condition) {
  if (inputs.empty() ||
      !llvm::all_of(inputs.getTypes(), llvm::IsaPred<SchemaType>))
    return {};
  SmallVector<ColumnAttr> names = schemaOf(inputs[0]).getColumns();
  return llvm::map_to_vector(inputs, [&](Value input) -> Value {
    llvm::SmallDenseMap<Attribute, ExprAttr, 16> own;
    for (auto [name, column] : llvm::zip(names, schemaOf(input).getColumns()))
      own[name] = makeColumn(column);
    return FilterOp::create(match, input.getLoc(), input, ValueRange(),
                            replaceParts(condition, [&](ExprAttr part) {
                              return own.lookup(part.asColumn());
                            }));
  });
}

} // namespace

std::vector<Native> columnNatives() {
  using enum Native::Kind;
  return {
      define("IsPlain", Constraint, isPlain),
      define("HasOneReader", Constraint, hasOneReader),
      define("AttrOf", Rewrite, attrOf),
      define("Over", Rewrite, over),
      define("OverAll", Rewrite, overAll),
      define("FilterEach", Rewrite, filterEach),
      define("ColumnsOf", Constraint, columnsOf),
      define("KeysOf", Constraint, keysOf),
      define("UncoercedColumnsOf", Constraint, uncoercedColumnsOf),
      define("Inlined", Constraint, inlined),
      define("IsIdentity", Constraint, isIdentity),
      define("ReadsOutputOf", Constraint, readsOutputOf),
      define("NewOutputOf", Constraint, newOutputOf),
      define("OutputsOf", Constraint, outputsOf),
      define("By", Rewrite, groupBy),
      define("Unique", Rewrite, unique),
      define("Append", Rewrite, append),
      define("IsEmpty", Constraint, isEmpty),
      define("HaveSameItems", Constraint, haveSameItems),
  };
}

} // namespace asap
