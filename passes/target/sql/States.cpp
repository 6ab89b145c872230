// The steps for the ops of the `asap` dialect. A state is the last columns.

#include "passes/target/sql/Statement.h"

#include "dialects/asap/FixedRange.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Relations.h"

using namespace mlir;
using asap::pre::ColumnAttr, asap::pre::schemaOf;

namespace asap::sql {

std::string Statement::spellState(FamilyAttr family, const Twine &step,
                                  ArrayRef<std::string> arguments) {
  auto kernel = environment.kernels.find(family);
  if (kernel == environment.kernels.end()) {
    writer.refuse("the family " + family.getName());
    return {};
  }
  return writer.spell("kernel." + step, arguments,
                      {{"kernel", kernel->second}});
}

/// Kernels know three types, and take any other as its text.
std::string Statement::itemOf(ArrayRef<std::string> values,
                              ArrayRef<Type> types, size_t groupFields) {
  Names fields;
  for (auto [value, type] : llvm::zip(values, types)) {
    Type passed = pre::TextType::get(type.getContext());
    if (isa<FloatType>(type))
      passed = Float64Type::get(type.getContext());
    else if (type.isInteger(64))
      passed = type;
    fields.push_back(writer.cast(writer.cast(value, type), passed));
  }
  if (groupFields > 0)
    fields.insert(fields.begin() + groupFields, "true");
  return fields.empty() ? "NULL" : writer.spell("tuple", fields);
}

static SmallVector<Type> typesOf(ArrayRef<ColumnAttr> columns,
                                 Operation *build) {
  return llvm::map_to_vector(columns, [&](ColumnAttr column) {
    return schemaOf(build->getOperand(0)).lookup(column);
  });
}

/// The keys that a family takes with its items, if it holds all groups. There
/// is then one row of state, whose keys are NULL.
static SmallVector<ColumnAttr> heldKeysOf(Value state) {
  if (!familyOf(state).getFamily().holdsAllGroups())
    return {};
  SmallVector<ColumnAttr> keys = schemaOf(state).getColumns();
  keys.pop_back();
  return keys;
}

template <typename BuildOp>
Relation Statement::buildFrom(BuildOp op, Relation rows, size_t extraKeys) {
  UpdateAttr update = op.getUpdate();
  if (update.getFilter())
    rows = where(rows, writer.condition(update.getFilter(),
                                        scopeOf(op.getInput(), rows)));
  RowScope scope = scopeOf(op.getInput(), rows);
  Names keys = scope[op.getReduction().getKeys()];
  SmallVector<ColumnAttr> columns = heldKeysOf(op);
  size_t held = columns.size();
  for (auto [key, type] : llvm::zip(keys, typesOf(columns, op)))
    key = writer.cast("NULL", type);
  llvm::append_range(columns, update.getItem());
  llvm::append_range(keys, ArrayRef(rows.columns).take_back(extraKeys));
  std::string weight =
      update.getWeight() ? writer.expression(update.getWeight(), scope) : "1";
  if (isBuiltIn(op.getFamily(), writer.profile)) {
    Names cells = buildCells(op, keys, weight, scope[columns]);
    return group(rows, keys, cells);
  }
  std::string item = itemOf(scope[columns], typesOf(columns, op), held);
  return group(rows, keys, spellState(op.getFamily(), "build", {weight, item}));
}

Relation Statement::build(PanesOp op, const Relation &rows, size_t extraKeys) {
  auto project = op.getInput().getDefiningOp<pre::ProjectOp>();
  if (!project)
    return buildFrom(op, rows, extraKeys);
  RowScope scope = scopeOf(project.getInput(), rows);
  Names values;
  for (auto expr : project.getExprs().getAsRange<pre::ExprAttr>())
    values.push_back(writer.expression(expr, scope));
  llvm::append_range(values, ArrayRef(rows.columns).take_back(extraKeys));
  return buildFrom(op, select(values, " FROM " + read(rows)), extraKeys);
}

Relation Statement::emit(SummaryAggOp op) {
  return buildFrom(op, relationOf(op.getInput()), 0);
}

Relation Statement::mergeStates(Value state, const Relation &states,
                                std::optional<Names> keys) {
  if (!keys)
    keys.emplace(ArrayRef(states.columns)
                     .drop_back(StateShape::of(state, writer.profile).width()));
  Names cells =
      isBuiltIn(familyOf(state), writer.profile)
          ? mergeCells(state, *keys, states.columns)
          : Names{spellState(familyOf(state), "merge", states.columns.back())};
  return group(states, *keys, cells);
}

Relation Statement::emit(SummaryMergeOp op) {
  Relation all = stack(llvm::map_to_vector<2>(
      op.getInputs(), [&](Value input) { return relationOf(input); }));
  SmallVector<ColumnAttr> keys = op.getType().getColumns();
  keys.pop_back();
  return mergeStates(op, all, scopeOf(op.getInputs()[0], all)[keys]);
}

Relation Statement::emit(SummarySliceOp op) {
  return where(relationOf(op.getInput()),
               writer.expression(op.getPredicate(), scopeOf(op.getInput())));
}

Relation Statement::emitRead(Operation *op) {
  Value input = op->getOperand(0);
  FamilyAttr family = familyOf(input);
  StatisticAttr statistic = statisticOf(op);
  Relation states = relationOf(input);
  if (isBuiltIn(family, writer.profile))
    return readBuiltIn(op, states);
  Names values = states.columns;
  std::string state = values.pop_back_val();

  auto arguments = llvm::map_to_vector(
      statistic.getArguments(), [&](double x) { return writer.number(x); });
  auto item =
      llvm::map_to_vector(statistic.getItem(), [&](pre::ExprAttr field) {
        return writer.expression(field, RowScope());
      });
  values.push_back(spellState(
      family, "read",
      {state, writer.profile.quoteText(statistic.getName()),
       writer.spell("list", arguments),
       itemOf(item, typesOf(updateOf(input).getItem(), buildOf(input)))}));
  Relation results = select(values, " FROM " + read(states));

  // A result names its group, if the state holds all, and then any item.
  RowScope scope = scopeOf(input, results);
  const std::string &result = results.columns.back();
  SmallVector<ColumnAttr> named = heldKeysOf(input);
  if (statistic.isTopK())
    llvm::append_range(named, updateOf(input).getItem());
  ArrayRef<pre::FieldAttr> fields = schemaOf(op->getResult(0)).getFields();
  values.clear();
  for (pre::FieldAttr field : fields.drop_back()) {
    size_t place = llvm::find(named, field.getColumn()) - named.begin();
    values.push_back(
        place == named.size()
            ? scope[field.getColumn()]
            : writer.cast(writer.spell("kernel.item",
                                       {result, std::to_string(place + 1)}),
                          field.getType()));
  }
  values.push_back(writer.cast(writer.spell("kernel.value", result),
                               fields.back().getType()));
  return select(values, " FROM " + read(results));
}

Relation Statement::readStored(const Stored &stored, size_t columns,
                               const std::string &condition) {
  Names values;
  for (size_t i = 0; i < columns; ++i)
    values.push_back("s." + storedColumn(i));
  return select(values, " FROM " + stored.table + " AS s" + condition,
                /*isCheap=*/true);
}

/// The rows of a table with no time column lie in one pane, long closed.
std::string Statement::timeOf(Value scan, const RowScope &scope) {
  ColumnAttr time = TimeRange::of(scan.getDefiningOp<pre::ScanOp>()).time;
  return time ? scope[time] : writer.instant(-msPerYear * microsPerMs);
}

Relation Statement::rowsIn(Value scan, Span span) {
  return where(relationOf(scan), within(timeOf(scan, scopeOf(scan)), span),
               /*isCheap=*/true);
}

Relation Statement::panesIn(Value panes, Span span) {
  Operation *op = panes.getDefiningOp();
  auto paneOf = [&](const std::string &time) {
    return writer.spell("call.time_bucket",
                        {time, std::to_string(panesOf(panes).getWidth())});
  };
  if (auto finest = dyn_cast<PanesOp>(op)) {
    Value scan = scanOf(finest);
    Relation rows = rowsIn(scan, span);
    return build(finest,
                 extend(rows, paneOf(timeOf(scan, scopeOf(scan, rows)))), 1);
  }
  if (auto coarsen = dyn_cast<CoarsenOp>(op)) {
    // A selected plan coarsens the finer panes themselves, and not their store.
    Value input = coarsen.getInput();
    for (Operation *user : coarsen.getInput().getUsers())
      if (isa<MaterializeOp>(user) &&
          environment.stored.contains(user->getResult(0)))
        input = user->getResult(0);
    Relation finer = panesIn(input, span);
    Names keys = finer.columns;
    keys.pop_back();
    keys.back() = paneOf(keys.back());
    return mergeStates(panes, finer, keys);
  }
  if (!isa<MaterializeOp>(op)) {
    writer.refuse("'" + op->getName().getStringRef() + "' of panes");
    return select(Names(schemaOf(panes).getFields().size() + 1, "NULL"), "");
  }

  Stored stored = environment.stored.lookup(panes);
  Span held = span.clippedTo(stored.panes);
  if (held.empty())
    return panesIn(op->getOperand(0), span);
  size_t keys = schemaOf(panes).getFields().size() - 1;
  SmallVector<Relation, 3> parts = {readStored(
      stored, keys + 2, " WHERE " + within("s." + storedColumn(keys), held))};
  for (Span missing : {Span{span.from, held.from}, Span{held.to, span.to}})
    if (!missing.empty())
      parts.push_back(panesIn(op->getOperand(0), missing));
  return stack(parts);
}

void Statement::tile(Operation *op, size_t levels, Span span,
                     SmallVectorImpl<Relation> &pieces) {
  if (span.empty())
    return;
  if (levels == 0)
    return pieces.push_back(build(finestPanesOf(op->getOperand(1)),
                                  rowsIn(op->getOperand(0), span), 0));

  Value level = op->getOperand(levels);
  int64_t width = panesOf(level).getWidth() * 1000;
  Span whole{-floorToMultiple(-span.from, width),
             floorToMultiple(span.to, width)};
  // Finer levels and raw rows stand in for panes that are gone or not yet kept.
  if (auto stored = environment.stored.find(level);
      stored != environment.stored.end())
    whole = whole.clippedTo(stored->second.panes);
  if (whole.empty())
    return tile(op, levels - 1, span, pieces);
  tile(op, levels - 1, {span.from, whole.from}, pieces);
  Names &columns = pieces.emplace_back(panesIn(level, whole)).columns;
  columns.erase(columns.end() - 2);
  tile(op, levels - 1, {whole.to, span.to}, pieces);
}

SmallVector<Relation, 4> Statement::tileAll(Operation *op, Span span) {
  pre::ScanOp scan = scanOf(finestPanesOf(op->getOperand(1)));
  // Panes of a fixed range hold it wherever the present lies.
  Span held = fixedRangeOf(scan) ? span
                                 : Span{environment.now - forever * microsPerMs,
                                        environment.now + 1};
  SmallVector<Relation, 4> pieces;
  tile(op, /*levels=*/0, span.clippedTo({INT64_MIN, held.from}), pieces);
  tile(op, op->getNumOperands() - 1, span.clippedTo(held), pieces);
  // Only a stated time column hides the rows that lie ahead.
  if (sourceOf(scan).getGuessedTime() || !scan.getType().getTime())
    tile(op, /*levels=*/0, span.clippedTo({held.to, INT64_MAX}), pieces);
  return pieces;
}

Relation Statement::emit(RangeMergeOp op) {
  TimeRange range = timeRangeOf(op);
  PanesOp panes = finestPanesOf(op.getLevels()[0]);
  SmallVector<Relation, 4> pieces;
  if (auto span = range.at(environment.now))
    pieces = tileAll(op, {span->first, span->second});
  Relation rows = relationOf(op.getInput());
  if (pieces.empty())
    return build(panes, rows, 0);
  if (range.bounds.empty() && range.time &&
      schemaOf(op.getInput()).getField(range.time).getNullable())
    pieces.push_back(build(
        panes,
        where(rows, scopeOf(op.getInput())[range.time] + " IS NULL", true), 0));
  return mergeStates(op, stack(pieces));
}

Relation Statement::emit(WindowMergeOp op) {
  return mergeStates(op,
                     stack(tileAll(op, windowOf(op.getLength(), op.getOffset(),
                                                op.getEnds()))));
}

} // namespace asap::sql
