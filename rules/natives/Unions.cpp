// Natives that find other builds whose rows together are those of a build.

#include "dialects/asap/coverage/Selection.h"
#include "rules/engine/Donors.h"
#include "rules/natives/Define.h"

using namespace mlir;

namespace asap {
namespace {

/// Finding an exact cover is hard in general, so the search gives up.
constexpr unsigned maxSteps = 256;

struct Piece {
  ValueSet values;
  Value state;
};

/// Adds disjoint pieces that make up `rest` to `parts`, if there are any.
bool cover(const ValueSet &rest, ArrayRef<Piece> pieces,
           SmallVector<Value> &parts, unsigned &steps) {
  if (rest.empty())
    return true;
  for (const Piece &piece : pieces) {
    if (piece.values.spans()[0].from != rest.spans()[0].from ||
        !rest.contains(piece.values) || ++steps > maxSteps)
      continue;
    parts.push_back(piece.state);
    if (cover(rest - piece.values, pieces, parts, steps))
      return true;
    parts.pop_back();
  }
  return false;
}

SmallVector<Value> coverWith(const ValueSet &whole, SmallVector<Piece> pieces) {
  llvm::erase_if(pieces, [&](const Piece &piece) {
    return piece.values.empty() || piece.values == whole ||
           !whole.contains(piece.values);
  });
  // Those that reach furthest come first, which makes for few parts.
  llvm::sort(pieces, [](const Piece &a, const Piece &b) {
    return std::ranges::lexicographical_compare(
        b.values.spans(), a.values.spans(), {},
        [](const Span &span) { return std::tie(span.to, span.from); },
        [](const Span &span) { return std::tie(span.to, span.from); });
  });
  SmallVector<Value> parts;
  unsigned steps = 0;
  cover(whole, pieces, parts, steps);
  return parts;
}

std::optional<ValueSet> timesOf(Value rows) {
  std::optional<RelativeWindow> window = relativeWindowOf(rows);
  if (!window)
    return std::nullopt;
  auto times =
      TimeWindow::trailing(window->length, window->offset, window->ends);
  return ValueSet({times.from}, {times.to});
}

/// The one subject on which `part` differs from `whole`, or null.
const Picks::Tested *onlyDifference(const Picks &whole, const Picks &part) {
  if (whole.opaque != part.opaque || !part.implies(whole))
    return nullptr;
  const Picks::Tested *found = nullptr;
  for (const Picks::Tested &test : part.tested)
    if (const ValueSet *values = whole.valuesOf(test.subject);
        (!values || *values != test.values) && std::exchange(found, &test))
      return nullptr;
  return found;
}

SmallVector<Value> partsOf(Match &match, SummaryAggOp build) {
  Donors &donors = match.index().donors();
  const Donors::Group *group = donors.groupOf(build);
  if (!group || group->members.size() < 3 ||
      !Lineage(build.getInput()).isDirect() ||
      build.getFamily().getFamily().mergeRule() == MergeRule::None)
    return {};
  Read own = donors.readOf(build);
  std::optional<ValueSet> times = timesOf(build.getInput());
  SmallVector<Piece> inTime;
  // By the subject's text, so that the order of the queries does not matter.
  std::map<std::string, std::pair<ValueSet, SmallVector<Piece>>> inValues;
  for (auto [op, read] : group->members) {
    if (read.keys != own.keys)
      continue;
    if (read.picks == own.picks) {
      if (times)
        inTime.push_back({*timesOf(op->getOperand(0)), op->getResult(0)});
    } else if (const Picks::Tested *test =
                   onlyDifference(*own.picks, *read.picks);
               test && timesOf(op->getOperand(0)) == times) {
      const ValueSet *allowed = own.picks->valuesOf(test->subject);
      auto &[whole, pieces] = inValues[pre::toString(test->subject)];
      whole = allowed ? *allowed : test->all;
      pieces.push_back({test->values, op->getResult(0)});
    }
  }
  for (auto &[subject, entry] : inValues)
    if (SmallVector<Value> parts = coverWith(entry.first, entry.second);
        !parts.empty())
      return parts;
  return times ? coverWith(*times, inTime) : SmallVector<Value>();
}

bool hasParts(Match &match, SummaryAggOp build) {
  return !partsOf(match, build).empty();
}

} // namespace

std::vector<Native> unionNatives() {
  using enum Native::Kind;
  return {
      define("HasParts", Constraint, hasParts),
      define("PartsOf", Rewrite, partsOf),
  };
}

} // namespace asap
