// Turns type-checked scalar expressions into functions.

#ifndef ASAP_TOOLS_RUNTIME_COMPILE_EXPRESSIONS_H
#define ASAP_TOOLS_RUNTIME_COMPILE_EXPRESSIONS_H

#include "dialects/pre/Attributes.h"
#include "tools/runtime/exec/Recipe.h"
#include "tools/runtime/exec/Rows.h"

namespace asap::runtime {

/// Both take an expression that reads only labels. A null condition is true.
LabelTest compileTest(pre::ExprAttr condition);
LabelText compileText(pre::ExprAttr text);

bool readsValue(pre::ExprAttr expr);

/// The products and quotients by which `expr` is made of the value, innermost
/// first. None if it does anything else, which a native histogram cannot take.
std::vector<std::pair<pre::BinaryOperator, pre::ExprAttr>>
scalingsOf(pre::ExprAttr expr);

/// What the formulas of one operator read, besides their rows.
struct FormulaScope {
  /// Gives the node that `scalar(index)` reads.
  std::function<NodeRef<Vector>(unsigned index)> readScalar;
  /// Set if a formula reads the query's range.
  bool &readsRange;
};

/// Takes a number or a condition.
Recipe<Formula> compileFormula(pre::ExprAttr expr, const FormulaScope &scope);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_COMPILE_EXPRESSIONS_H
