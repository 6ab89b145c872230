// Finds the planned query that a request's text matches, and cuts its plan into
// pieces for the request's own matchers.

#include "tools/server/state/Modules.h"

#include "dialects/pre/Served.h"
#include "passes/frontend/promql/Parser.h"
#include "passes/frontend/promql/Releases.h"

using namespace mlir;

namespace asap::server {

constexpr size_t maxTextBytes = 64 << 10;

/// About what a context keeps of a request, and what its route holds.
static size_t bytesFor(const std::string &text) {
  return 2048 + 32 * text.size();
}

std::optional<std::string> whyNotReproduced(std::string_view text,
                                            const Setup &setup) {
  auto query = promql::parse(text);
  if (!query)
    return std::nullopt;
  // It may read the request's step, and a route serves every step.
  if (query->usesDurationArithmetic)
    return "it has arithmetic in a duration";
  return promql::differsIn(*query, Semantics::of(setup.dialect));
}

std::optional<Placement> ServedPlan::Modules::place(size_t index,
                                                    const Binding &binding) {
  pre::QueryOp query = plannedQueries[index];
  Placement placement;
  placement.asked = binding;
  for (auto [scan, reach] : serve::localScansOf(query.getInput())) {
    auto bound = binding.find(keyOf(scan));
    if (bound == binding.end())
      return std::nullopt;
    // Another query's feed may hold the series, but its own has its panes.
    for (auto [place, follow] : llvm::enumerate(follows)) {
      if (follow.scan.getSourceAttr() != scan.getSourceAttr() ||
          follow.span < reach + int64_t(query.getRange().value_or(0)))
        continue;
      auto condition =
          within(bound->second,
                 pre::withoutParameters(follow.scan.getPredicateAttr()));
      if (!condition)
        continue;
      bool isOwn = llvm::is_contained(follow.scans, scan);
      if (isOwn || !placement.feeds.contains(keyOf(scan))) {
        placement.followed[keyOf(scan)] = *condition;
        placement.feeds[keyOf(scan)] = place;
      }
      if (isOwn)
        break;
    }
    if (!placement.feeds.contains(keyOf(scan)))
      return std::nullopt;
  }
  return placement;
}

/// Whether the request is the planned query itself, with any values for its
/// variables.
static bool isSameQuery(const Binding &binding) {
  return llvm::all_of(binding, [](const auto &entry) {
    auto planned = cast_if_present<pre::ExprAttr>(entry.first.second);
    SmallVector<pre::ExprAttr> terms = pre::conjunctsOf(entry.second);
    auto readsVariable = [&](pre::ExprAttr column) {
      return column.asColumn() &&
             llvm::any_of(pre::conjunctsOf(planned), [&](pre::ExprAttr term) {
               return pre::isParameter(term) &&
                      pre::anyPart(term, [&](pre::ExprAttr part) {
                        return part == column;
                      });
             });
    };
    llvm::erase_if(terms, [&](pre::ExprAttr term) {
      return pre::anyPart(term, readsVariable) &&
             !llvm::is_contained(pre::conjunctsOf(planned), term);
    });
    return pre::makeAnd(terms) == pre::withoutParameters(planned);
  });
}

Route ServedPlan::match(const std::string &text) {
  OwningOpRef<ModuleOp> module = emptyModuleLike(*modules->written);
  pre::QueryOp request = addQuery(*module);
  request.setLanguage(pre::QueryLanguage::PromQL);
  request.setText(text);
  Route route;
  if (whyNotReproduced(text, setup) ||
      failed(modules->planner->lower(*module)) || !request.getInput())
    return route;

  // The query itself comes before those of which it is a variant.
  std::vector<std::pair<size_t, Binding>> matches, variants;
  for (size_t index : modules->byShape.lookup(shapeOf(request.getInput())))
    if (auto binding = server::match(modules->writtenQueries[index].getInput(),
                                     request.getInput()))
      (isSameQuery(*binding) ? matches : variants)
          .emplace_back(index, *binding);
  llvm::append_range(matches, variants);

  pre::ResultKind kind = pre::schemaOf(request.getInput()).getKind();
  for (const auto &[index, binding] : matches) {
    pre::QueryOp query = modules->plannedQueries[index];
    bool isSame = isSameQuery(binding);
    if (isSame && !route.query) {
      route.query = index;
      route.forward = queries[index].forward.value_or(Forward{"failed"});
    }
    // The error that a workload allows is for its own queries alone, and an
    // exact one among them comes first.
    if (queries[index].forward ||
        !(query.getGuarantee()->isExact() || route.query == index) ||
        (kind != pre::ResultKind::Instant && kind != pre::ResultKind::Scalar))
      continue;
    std::optional<Placement> placement = modules->place(index, binding);
    if (!placement) {
      if (!route.query)
        route.forward = {"uncovered"};
      continue;
    }
    placement->text = text;
    route.root = cutIntoPieces(query.getInput(), *placement);
    if (!route.root)
      continue;
    route.query = index;
    route.isScalar = kind == pre::ResultKind::Scalar;
    for (auto [scan, reach] : serve::localScansOf(query.getInput())) {
      int64_t &longest = route.reaches[placement->feeds.at(keyOf(scan))];
      longest = std::max(longest, reach);
    }
    break;
  }
  return route;
}

std::shared_ptr<const Route> ServedPlan::routeOf(const std::string &text) {
  if (auto known = routes.find(text))
    return *known;
  auto route = std::make_shared<Route>();
  if (queries.empty() || text.size() > maxTextBytes ||
      loweredBytes > 2 * wornAfter)
    return route;
  loweredBytes += bytesFor(text);
  {
    std::lock_guard lock(mutex);
    *route = match(text);
  }
  // We read some spellings that an older upstream refuses.
  if (route->root) {
    auto parsed = link.api.get("format_query", {{"query", text}});
    int status = parsed ? 200 : parsed.error().status;
    if (status == 0 || (status >= 500 && status != 501))
      return std::make_shared<Route>(
          Route{.query = route->query, .forward = {"upstream"}});
    if (status == 400)
      *route = {};
  }
  routes.put(text, route,
             route->root ? 4 * bytesFor(text) : 256 + 2 * text.size());
  return route;
}

} // namespace asap::server
