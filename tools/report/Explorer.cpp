#include "tools/report/Explorer.h"

#include "dialects/support/Text.h"
#include "tools/report/Layouts.h"
#include "tools/report/WhyReport.h"
#include "tools/report/Words.h"

using namespace mlir;
namespace json = llvm::json;

namespace asap {

/// Null if it is too large to draw.
static json::Value drawing(ArrayRef<unsigned> part, Layouts &layouts) {
  if (part.empty() || part.size() > maxDrawnBoxes)
    return nullptr;
  return json::Object{{"boxes", json::Array(part)},
                      {"layout", layouts.add(part)}};
}

static json::Array choicesOf(const Explanation &explanation,
                             const Overview &overview) {
  json::Array choices;
  for (const auto &[computation, candidates] : explanation) {
    json::Array rows;
    for (const Candidate &candidate : candidates) {
      auto [outcome, latency, origin] = verdictOn(candidate, overview);
      rows.push_back(json::Array{outcome, latency, toUtf8(candidate.what),
                                 toUtf8(candidate.reason), toUtf8(origin)});
    }
    choices.push_back(json::Object{{"computation", toUtf8(computation)},
                                   {"candidates", std::move(rows)}});
  }
  return choices;
}

std::vector<pre::QueryOp> explorerOrder(const Overview &overview) {
  std::vector<pre::QueryOp> queries;
  for (const Overview::Query *query : overview.costliest())
    queries.push_back(query->op);
  llvm::append_range(queries, overview.rejected);
  return queries;
}

tl::expected<json::Value, std::string> explorerData(ModuleOp plan,
                                                    const Overview &overview) {
  PlanGraph graph(plan);
  Layouts layouts(graph);
  json::Array boxes, queries;
  for (const PlanGraph::Box &box : graph.boxes)
    boxes.push_back(json::Array{box.kind->name, box.isStored, toUtf8(box.text),
                                json::Array(box.lines)});
  for (pre::QueryOp query : explorerOrder(overview)) {
    Explanation explanation = explanationOf(query);
    queries.push_back(json::Object{
        {"name", toUtf8(query.getQueryName())},
        {"text", toUtf8(query.getText().value_or(""))},
        {"summary", toUtf8(summaryOf(query))},
        {"planned", bool(query.getInput())},
        {"drawing",
         query.getInput() ? drawing(graph.partOf(query), layouts) : nullptr},
        {"choices", choicesOf(explanation, overview)},
        {"notes", json::Array(llvm::map_range(otherNotes(query, explanation),
                                              toUtf8))}});
  }
  json::Value whole = drawing(
      llvm::to_vector(llvm::seq<unsigned>(graph.boxes.size())), layouts);
  return layouts.run().map([&](json::Array drawn) -> json::Value {
    return json::Object{{"boxes", std::move(boxes)},
                        {"queries", std::move(queries)},
                        {"whole", std::move(whole)},
                        {"layouts", std::move(drawn)}};
  });
}

} // namespace asap
