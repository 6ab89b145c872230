#include "passes/frontend/sql/Constructs.h"

#include "dialects/pre/Definitions.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Relations.h"
#include "dialects/pre/SqlFailures.h"
#include "passes/frontend/sql/Table.h"

#include <cstring>

using namespace mlir;
using namespace asap::pre;

namespace asap::sql {
namespace {

using Constructs = std::set<std::string>;
using Message = ProtobufCMessage;

template <typename T>
T fieldAt(const Message &message, size_t offset) {
  T value;
  std::memcpy(static_cast<void *>(&value),
              reinterpret_cast<const char *>(&message) + offset, sizeof(T));
  return value;
}

/// Visits `message` and all beneath it, until `test` holds for one.
bool anyMessage(const Message &message,
                function_ref<bool(const Message &)> test) {
  if (test(message))
    return true;
  for (const ProtobufCFieldDescriptor &field :
       ArrayRef(message.descriptor->fields, message.descriptor->n_fields)) {
    if (field.type != PROTOBUF_C_TYPE_MESSAGE ||
        ((field.flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0 &&
         fieldAt<uint32_t>(message, field.quantifier_offset) != field.id))
      continue;
    SmallVector<const Message *, 1> children;
    if (field.label == PROTOBUF_C_LABEL_REPEATED)
      llvm::append_range(
          children,
          ArrayRef(fieldAt<const Message *const *>(message, field.offset),
                   fieldAt<size_t>(message, field.quantifier_offset)));
    else if (const auto *child =
                 fieldAt<const Message *>(message, field.offset))
      children.push_back(child);
    for (const Message *child : children)
      if (anyMessage(*child, test))
        return true;
  }
  return false;
}

bool anyNode(const Node *root, function_ref<bool(const Node &)> test) {
  return root && anyMessage(root->base, [&](const Message &message) {
           return message.descriptor == &pg_query__node__descriptor &&
                  test(reinterpret_cast<const Node &>(message));
         });
}

/// The name of the column that `node` refers to with no table, or nothing.
StringRef bareColumnOf(const Node &node) {
  const auto *column = SQL_AS(node, COLUMN_REF, column_ref);
  return column && column->n_fields == 1 ? stringOf(column->fields[0]) : "";
}

class ConstructFinder {
public:
  Constructs find(StringRef text, ArrayRef<Operation *> ops) {
    Result<Tree> tree = Tree::parse(text);
    if (!tree)
      return {};
    for (Operation *op : ops)
      addColumns(op);
    for (Operation *op : ops)
      addOp(op);
    if (computesFraction && testsDecimal)
      found.insert("tested_fraction");
    for (const Token &token : tree->getTokens())
      addToken(token);
    anyNode(&tree->root(), [&](const Node &node) {
      addNode(*tree, node);
      return false;
    });
    return std::move(found);
  }

private:
  void addIf(bool isFound, const Twine &name) {
    if (isFound)
      found.insert(name.str());
  }

  void addColumns(Operation *op) {
    if (auto scan = dyn_cast<ScanOp>(op))
      for (FieldAttr field : scan.getType().getFields())
        columns[field.getColumn().getName().lower()].push_back(field.getType());
  }

  void addToken(const Token &token) {
    addIf(token.text.starts_with("\""), "quoted_name");
    if (token.kind != Token::Kind::Constant || !token.text.ends_with("'"))
      return;
    addIf(token.text.contains('\\'), "backslash");
    addIf(token.text.contains("${"), "variable");
  }

  void addNode(const Tree &tree, const Node &node) {
    const PgQuery__Alias *alias = nullptr;
    if (const auto *table = SQL_AS(node, RANGE_VAR, range_var))
      alias = table->alias;
    else if (const auto *rows = SQL_AS(node, RANGE_SUBSELECT, range_subselect))
      alias = rows->alias;
    else if (const auto *join = SQL_AS(node, JOIN_EXPR, join_expr))
      addIf(join->jointype != PG_QUERY__JOIN_TYPE__JOIN_INNER, "outer_join");
    else if (const auto *query = SQL_AS(node, SELECT_STMT, select_stmt))
      addSelect(*query);
    else if (const auto *call = SQL_AS(node, FUNC_CALL, func_call))
      addCall(*call);
    else if (const auto *cast = SQL_AS(node, TYPE_CAST, type_cast))
      addCast(tree, *cast);
    else if (const auto *expr = SQL_AS(node, A_EXPR, a_expr))
      addOperator(*expr);
    else if (const auto *link = SQL_AS(node, SUB_LINK, sub_link))
      addIf(link->testexpr && SQL_AS(*link->testexpr, ROW_EXPR, row_expr),
            "row_in_subquery");
    else if (const auto *key = SQL_AS(node, SORT_BY, sort_by))
      addIf(sortsNullsUp &&
                key->sortby_dir != PG_QUERY__SORT_BY_DIR__SORTBY_DESC &&
                key->sortby_nulls ==
                    PG_QUERY__SORT_BY_NULLS__SORTBY_NULLS_DEFAULT,
            "ascending_nulls");
    addIf(SQL_AS(node, PARAM_REF, param_ref), "placeholder");
    addIf(SQL_AS(node, GROUPING_SET, grouping_set), "grouping_sets");
    if (alias)
      found.insert("alias." + StringRef(alias->aliasname).lower());
  }

  void addSelect(const PgQuery__SelectStmt &query) {
    if (query.larg) {
      addIf(query.n_sort_clause != 0 || query.limit_count || query.limit_offset,
            "sorted_union");
      addSelect(*query.larg);
      addSelect(*query.rarg);
    }
    // A plain DISTINCT has one empty node.
    for (const Node *key : SQL_LIST(query, distinct_clause))
      addIf(key && key->node_case != PG_QUERY__NODE__NODE__NOT_SET,
            "distinct_on");
    for (const Node *target : SQL_LIST(query, target_list))
      addIf(hidesColumn(*target, query), "alias_of_column");
  }

  /// Whether `target` takes the name of a column that the query reads elsewhere
  /// too, as `sum(n) AS n ... WHERE n > 0` does.
  bool hidesColumn(const Node &target, const PgQuery__SelectStmt &query) const {
    StringRef name = target.res_target->name;
    if (name.empty() || bareColumnOf(*target.res_target->val) == name)
      return false;
    auto has = [](Nodes nodes, function_ref<bool(const Node &)> test) {
      return llvm::any_of(
          nodes, [&](const Node *node) { return anyNode(node, test); });
    };
    auto defines = [&](const Node &node) {
      const auto *other = SQL_AS(node, RES_TARGET, res_target);
      return other && name.equals_insensitive(other->name);
    };
    if (!columns.contains(name.lower()) &&
        !has(SQL_LIST(query, from_clause), defines) &&
        !(query.with_clause &&
          has(SQL_LIST(*query.with_clause, ctes), defines)))
      return false;

    SmallVector<Node *> others = {query.where_clause, query.having_clause};
    llvm::append_range(others, SQL_LIST(query, group_clause));
    llvm::append_range(others, SQL_LIST(query, target_list));
    llvm::erase(others, &target);
    // Every engine takes a whole key of ORDER BY for the alias.
    for (Node *key : SQL_LIST(query, sort_clause))
      if (bareColumnOf(*key->sort_by->node).empty())
        others.push_back(key);
    return has(others, [&](const Node &node) {
      return bareColumnOf(node).equals_insensitive(name);
    });
  }

  void addCall(const PgQuery__FuncCall &call) {
    std::string name = stringOf(SQL_LIST(call, funcname).back()).lower();
    found.insert("call." + name);
    addIf(call.agg_filter && name != "count" && (call.over || filtersGroups),
          "filtered_measure");
    addIf(call.agg_within_group, "ordered_set");
    for (const Node *argument : SQL_LIST(call, args).take_front())
      if (const auto *unit = SQL_AS(*argument, A_CONST, a_const))
        addIf(unit->val_case == PG_QUERY__A__CONST__VAL_SVAL &&
                  StringRef(unit->sval->sval).equals_insensitive("epoch"),
              "epoch");
    // The lowest bit says that a frame was written.
    addIf(call.over && (call.over->frame_options & 1) != 0 &&
              (StringRef(name).ends_with("rank") || name == "row_number"),
          "framed_ranking");
  }

  void addCast(const Tree &tree, const PgQuery__TypeCast &cast) {
    using enum DataType::Kind;
    Result<DataType> type = readType(tree, *cast.type_name);
    if (!type)
      return;
    addIf(type->kind == Integer || type->kind == HugeInteger, "cast.integer");
    addIf(type->kind == Decimal, "cast.decimal");
    addIf(type->kind == Timestamp && !SQL_AS(*cast.arg, A_CONST, a_const),
          "cast.timestamp");
  }

  void addOperator(const PgQuery__AExpr &expr) {
    switch (expr.kind) {
    case PG_QUERY__A__EXPR__KIND__AEXPR_OP:
      found.insert(("operator." + stringOf(SQL_LIST(expr, name).back())).str());
      break;
    case PG_QUERY__A__EXPR__KIND__AEXPR_LIKE:
    case PG_QUERY__A__EXPR__KIND__AEXPR_ILIKE:
      addIf(!SQL_AS(*expr.rexpr, A_CONST, a_const), "computed_pattern");
      break;
    case PG_QUERY__A__EXPR__KIND__AEXPR_IN:
      for (const Node *item : SQL_LIST(*expr.rexpr->list, items)) {
        const auto *constant = SQL_AS(*item, A_CONST, a_const);
        addIf(constant && constant->isnull, "null_in_list");
      }
      break;
    default:
      break;
    }
  }

  /// Whether every filter only narrows the time of a table's one group, as a
  /// WHERE would.
  static bool filtersOnlyTime(AggregateOp aggregate) {
    Value rows = aggregate.getInput();
    auto project = rows.getDefiningOp<ProjectOp>();
    bool isWhole = aggregate.getReduction().getKeys().empty() &&
                   tableScanOf(project ? project.getInput() : rows);
    return llvm::all_of(
        aggregate.getMeasures().getAsRange<MeasureAttr>(),
        [&](MeasureAttr measure) {
          if (llvm::is_contained({"count", "cardinality"}, measure.getName()) ||
              !measure.getFilter())
            return true;
          return isWhole && ArrayRef(columnsReadBy(measure.getFilter())) ==
                                ArrayRef(schemaOf(rows).getTime());
        });
  }

  void addOp(Operation *op) {
    if (auto aggregate = dyn_cast<AggregateOp>(op))
      filtersGroups |= !filtersOnlyTime(aggregate);
    SmallVector<FieldAttr> fields;
    ValueRange inputs = op->getOperands().take_front(isa<JoinOp>(op) ? 2 : 1);
    for (Value rows : inputs.empty() ? ValueRange(op->getResults()) : inputs)
      llvm::append_range(fields, schemaOf(rows).getFields());
    row = SchemaType::getRelation(op->getContext(), fields);
    op->getAttrDictionary().walk(
        [&](ExprAttr expr) { addExpr(expr); },
        [&](MeasureAttr measure) {
          addIf(measure.getName() == "avg" &&
                    isa_and_present<DecimalType>(
                        typeIn(measure.getArguments()[0], row)),
                "decimal_mean");
        },
        [&](SortKeyAttr key) {
          FieldAttr field = row.getField(key.getColumn());
          sortsNullsUp |=
              !key.getDescending() && (!field || field.getNullable());
        });
  }

  void addExpr(ExprAttr expr) {
    auto hasOperand = [&](auto isType, std::optional<bool> isConstant = {}) {
      return llvm::any_of(expr.getOperands(), [&](ExprAttr operand) {
        Type type = typeIn(operand, row);
        return type && isType(type) &&
               isConstant.value_or(operand.isConstant()) ==
                   operand.isConstant();
      });
    };
    auto isDecimal = llvm::IsaPred<DecimalType>;
    addIf(expr.getOperands().size() > 1 &&
              hasOperand(llvm::IsaPred<Float32Type>),
          "single_float");
    std::optional<BinaryOperator> op;
    if (expr.getKind() == ExprKind::Binary)
      op = expr.getOperator();
    if (!op || isComparison(*op) || op == BinaryOperator::Mod)
      testsDecimal |= expr.getKind() != ExprKind::Cast &&
                      hasOperand(isDecimal, /*isConstant=*/false);
    if (!op || isComparison(*op))
      return;
    computesFraction |= hasOperand(isDecimal, /*isConstant=*/true);
    addIf(op == BinaryOperator::Mod && hasOperand(isDecimal),
          "tested_fraction");
    addIf(op == BinaryOperator::Sub &&
              isa_and_present<DateType>(typeIn(expr.getOperands()[1], row)),
          "date_difference");
    if (op != BinaryOperator::Div || !hasOperand(isDecimal) ||
        hasOperand(llvm::IsaPred<FloatType>))
      return;
    found.insert("decimal_division");
    addIf(llvm::any_of(columns,
                       [&](const auto &column) {
                         return llvm::any_of(column.second, isDecimal);
                       }),
          "decimal_column_division");
  }

  Constructs found;
  /// The types of the tables' columns, by name in lower case.
  llvm::StringMap<SmallVector<Type, 1>> columns;
  /// What the expressions of the op in hand read.
  SchemaType row;
  bool sortsNullsUp = false, filtersGroups = false;
  /// Whether a constant such as 0.1 is in arithmetic, and whether a decimal is
  /// compared or rounded. Together they show its last digit.
  bool computesFraction = false, testsDecimal = false;
};

} // namespace

Constructs constructsOf(StringRef text, ArrayRef<Operation *> ops) {
  return ConstructFinder().find(text, ops);
}

} // namespace asap::sql
