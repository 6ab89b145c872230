// The steps for the families that a profile spells in the engine's own SQL.

#include "passes/target/sql/Statement.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap::sql {

static std::string keyFor(FamilyAttr family, const Twine &step) {
  return ("state." + family.getName() + "." + step).str();
}

/// A family may have other spellings for a state of pairs.
static std::string keyFor(Value state, const Twine &step,
                          const Profile &profile) {
  Type type = lastTypeOf(pre::schemaOf(state));
  Type element = panesOf(state) ? panesOf(state).getElement()
                                : cast<StateType>(type).getElement();
  FamilyAttr family = familyOf(state);
  return isa<pre::StructType>(element) &&
                 profile.has(keyFor(family, "pair.build"))
             ? keyFor(family, "pair." + step)
             : keyFor(family, step);
}

bool isBuiltIn(StringRef family, const Profile &profile) {
  return profile.has("state." + family + ".build") ||
         profile.has("state." + family + ".key");
}

StateShape StateShape::of(Value state, const Profile &profile) {
  FamilyAttr family = familyOf(state);
  if (!family || !isBuiltIn(family, profile))
    return {};
  StringRef key = profile.spellings.lookup(keyFor(family, "key"));
  bool isKeyedByItem = key == "$items";
  return {isKeyedByItem ? updateOf(state).getItem().size() : !key.empty(),
          profile.listAt(keyFor(state, "build", profile)).size(),
          isKeyedByItem};
}

/// The nearest parameters that the engine takes, if they are no less accurate.
static std::optional<Params> engineParams(FamilyAttr family,
                                          const Profile &profile) {
  Params planned = family.getParams().vec(), taken = planned;
  for (auto [parameter, value] :
       llvm::zip(family.getFamily().parameters(), taken)) {
    auto limit = [&](const char *end, double none) {
      double number = 0;
      return profile.spellings.lookup(keyFor(family, end + parameter.name))
                     .getAsDouble(number)
                 ? none
                 : number;
    };
    value = std::min(std::max(value, limit("least.", value)),
                     limit("most.", INFINITY));
  }
  if (!family.getFamily().isAtLeastAsAccurate(taken, planned))
    return std::nullopt;
  return taken;
}

Names Statement::spellBuiltIn(Value state, const Twine &step,
                              ArrayRef<std::string> arguments,
                              ArrayRef<Placeholder> placeholders) {
  FamilyAttr family = familyOf(state);
  std::optional<Params> params = engineParams(family, writer.profile);
  if (!params)
    writer.refuse(toString(family) +
                  ", which is more accurate than its own sketch");
  auto &parameters = family.getFamily().parameters();
  Names numbers;
  for (auto [parameter, value] :
       llvm::zip(parameters, params.value_or(family.getParams().vec())))
    numbers.push_back(parameter.isInteger ? std::to_string(std::llround(value))
                                          : writer.number(value));
  SmallVector<Placeholder> all(placeholders);
  for (auto [parameter, number] : llvm::zip(parameters, numbers))
    all.push_back({parameter.name, number});
  return llvm::map_to_vector(
      writer.profile.listAt(keyFor(state, step, writer.profile)),
      [&](StringRef spelling) {
        return Profile::fill(spelling, arguments, all);
      });
}

Names Statement::buildCells(Value state, Names &keys, const std::string &weight,
                            const Names &item) {
  FamilyAttr family = familyOf(state);
  if (family.getFamily().holdsAllGroups() ||
      (!item.empty() && !family.getFamily().takesItems()))
    writer.refuse("the family " + family.getName() + " with an item");
  Names arguments = {weight};
  if (StateShape::of(state, writer.profile).isKeyedByItem) {
    keys.append(item);
  } else {
    if (!item.empty())
      arguments.push_back(item.size() == 1 ? item[0]
                                           : writer.spell("item", item));
    keys.append(spellBuiltIn(state, "key", arguments));
  }
  return spellBuiltIn(state, "build", arguments);
}

Names Statement::mergeCells(Value state, Names &keys,
                            ArrayRef<std::string> columns) {
  StateShape shape = StateShape::of(state, writer.profile);
  ArrayRef own = columns.take_back(shape.width());
  llvm::append_range(keys, own.take_front(shape.keys));
  Names cells = spellBuiltIn(state, "merge", own.take_back(shape.cells));
  if (cells.size() != shape.cells)
    writer.refuse("a merge of " + familyOf(state).getName());
  cells.resize(shape.cells);
  return cells;
}

Relation Statement::trim(Value state, const Relation &states, bool isFromRows) {
  StateShape shape = StateShape::of(state, writer.profile);
  ArrayRef<std::string> columns = states.columns;
  Names group(columns.drop_back(shape.width()));
  auto limit = [&](StringRef step) -> std::optional<uint64_t> {
    Names spelled = spellBuiltIn(state, step, {});
    uint64_t count = 0;
    if (spelled.empty() || !llvm::to_integer(spelled[0], count))
      return std::nullopt;
    return count;
  };
  if (auto count = limit("keep_least"); count && shape.keys > 0)
    return pickRows(states, group, {{columns[group.size()]}}, 0, count);
  // Trimming a merge of trimmed states would lose as much weight again.
  if (auto count = limit("keep_heaviest"); count && isFromRows)
    return pickRows(states, group, {{columns.back(), /*descending=*/true}}, 0,
                    count);
  return states;
}

/// For a sketch that can be read only at constant ranks: `q` first, and then
/// enough around it that, of n values, the two beside it each have one.
static std::string ranksAround(double q, ExpressionWriter &writer) {
  constexpr int halvings = 24;
  llvm::SetVector<std::string, Names, std::set<std::string>> ranks;
  ranks.insert(writer.number(q));
  for (int i = 0; i < halvings; ++i)
    for (double sign : {-1, 1})
      ranks.insert(
          writer.number(std::clamp(q + std::ldexp(sign, -i), 0.0, 1.0)));
  return llvm::join(ranks, ", ");
}

std::optional<std::string>
Statement::answerFromCells(Operation *read, ArrayRef<std::string> cells) {
  Value state = read->getOperand(0);
  StatisticAttr statistic = statisticOf(read);
  Names steps = spellBuiltIn(state, statistic.getName(), cells);
  if (steps.size() != 1 || !statistic.getArguments().empty() ||
      !statistic.getItem().empty())
    return std::nullopt;
  return familyOf(state).getFamily().isExact()
             ? steps[0]
             : writer.cast(steps[0],
                           lastTypeOf(pre::schemaOf(read->getResult(0))));
}

Relation Statement::readBuiltIn(Operation *op, Relation states) {
  Value state = op->getOperand(0);
  FamilyAttr family = familyOf(state);
  StatisticAttr statistic = statisticOf(op);
  StateShape shape = StateShape::of(state, writer.profile);
  size_t groupKeys = states.columns.size() - shape.width(),
         itemKeys = shape.isKeyedByItem ? shape.keys : 0,
         count =
             writer.profile.listAt(keyFor(family, statistic.getName())).size();
  if (count == 0 || (statistic.isTopK() && !shape.isKeyedByItem)) {
    writer.refuse(statistic.getName() + " from " + family.getName());
    return states;
  }

  auto keys = [&] {
    return Names(ArrayRef(states.columns).take_front(groupKeys));
  };
  auto items = [&] {
    return ArrayRef(states.columns).slice(groupKeys, itemKeys);
  };
  auto spellStep = [&](size_t step) {
    Names tests;
    for (auto [column, field] : llvm::zip(items(), statistic.getItem()))
      tests.push_back(
          writer.spell("call.is_not_distinct",
                       {column, writer.expression(field, RowScope())}));
    double argument =
        statistic.getArguments().empty() ? 0 : statistic.getArguments()[0];
    return spellBuiltIn(
        state, statistic.getName(),
        ArrayRef(states.columns).drop_front(groupKeys + itemKeys),
        {{"argument", writer.number(argument)},
         {"ranks", ranksAround(argument, writer)},
         {"partition", clause("PARTITION BY ", keys())},
         {"matches", llvm::join(tests, " AND ")}})[step];
  };
  for (size_t step = 0; step + 1 < count; ++step)
    states = extend(states, spellStep(step));
  std::string answer = spellStep(count - 1);
  pre::SchemaType result = pre::schemaOf(op->getResult(0));
  if (!family.getFamily().isExact())
    answer = writer.cast(answer, lastTypeOf(result));
  if (shape.keys > 0 && !statistic.isTopK())
    return group(states, keys(), answer);

  RowScope scope = scopeOf(state, states);
  for (auto [column, name] : llvm::zip(updateOf(state).getItem(), items()))
    scope.columns[column] = name;
  Names values = scope[ArrayRef(result.getColumns()).drop_back()];
  values.push_back(answer);
  Relation answers = select(values, " FROM " + read(states));
  if (!statistic.isTopK())
    return answers;
  SmallVector<pre::ColumnAttr> partition = pre::schemaOf(state).getColumns();
  partition.pop_back();
  return pickRows(answers, scopeOf(op->getResult(0), answers)[partition],
                  {{answers.columns.back(), /*descending=*/true}}, 0,
                  static_cast<uint64_t>(statistic.getArguments()[0]));
}

} // namespace asap::sql
