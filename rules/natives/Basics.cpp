#include "rules/natives/Define.h"

using namespace mlir;

namespace asap {
namespace {

Value last(Match &, ValueRange values) {
  return values.empty() ? Value() : values.back();
}

bool hasSeveral(Match &, ValueRange values) { return values.size() > 1; }

ValueRange allButFirst(Match &, ValueRange values) {
  return values.drop_front(values.empty() ? 0 : 1);
}

bool isAtLeast(Match &, IntegerAttr number, IntegerAttr least) {
  std::optional<int64_t> x = number.getValue().trySExtValue(),
                         bound = least.getValue().trySExtValue();
  return x && bound && *x >= *bound;
}

bool isMultipleOf(Match &, IntegerAttr number, IntegerAttr unit) {
  std::optional<int64_t> x = number.getValue().trySExtValue(),
                         divisor = unit.getValue().trySExtValue();
  return x && divisor && *divisor > 0 && *x % *divisor == 0;
}

void offer(Match &match, Operation *root, Value value) {
  match.offer(root, value);
}

} // namespace

std::vector<Native> basicNatives() {
  using enum Native::Kind;
  return {
      define("Offer", Rewrite, offer),
      define("IsAtLeast", Constraint, isAtLeast),
      define("IsMultipleOf", Constraint, isMultipleOf),
      define("Last", Constraint, last),
      define("HasSeveral", Constraint, hasSeveral),
      define("AllButFirst", Rewrite, allButFirst),
  };
}

} // namespace asap
