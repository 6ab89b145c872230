#include "passes/frontend/sql/Lower.h"

#include "passes/frontend/sql/Binder.h"
#include "passes/frontend/sql/Emit.h"

using namespace mlir;

namespace asap::sql {

Result<LoweredQuery> lower(StringRef text, ArrayAttr parameters,
                           const Catalog &catalog, OpBuilder &builder,
                           function_ref<Location(size_t)> locate) {
  Result<Tree> tree = Tree::parse(text);
  if (!tree)
    return tl::unexpected(tree.error());
  Plans plans(builder.getContext());
  Relation result;
  try {
    result = Binder(*tree, parameters, catalog, plans)
                 .bindQuery(tree->root(), /*outer=*/nullptr,
                            tree->getTokens().front().position);
  } catch (const Error &error) {
    return tl::unexpected(error);
  }

  SmallVector<ExprAttr> columns;
  SmallVector<StringRef> names;
  for (const Named &column : result.columns) {
    columns.push_back(column.expr);
    names.push_back(column.name);
  }
  return LoweredQuery{emit(plans, *result.plan, columns, builder, locate),
                      builder.getStrArrayAttr(names)};
}

} // namespace asap::sql
