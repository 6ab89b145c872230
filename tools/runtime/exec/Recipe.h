// How an immutable program describes nodes, which have caches and so belong to
// one evaluator: as a function with its arguments, to be called by each.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_RECIPE_H
#define ASAP_TOOLS_RUNTIME_EXEC_RECIPE_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

class KeptSteps;

/// An operator's place in `Program::operators`.
using OperatorId = uint32_t;

/// The nodes of one evaluator, by `OperatorId`.
struct Graph {
  Context context;
  std::vector<std::unique_ptr<Node>> nodes;
  /// The nodes that cache steps, each with its operator.
  std::vector<std::pair<OperatorId, KeptSteps *>> keptSteps;
};

template <typename T>
using Recipe = std::function<T(Graph &)>;

/// These stand for an evaluator's `Context`, and for one of its nodes.
struct ContextRef {};
template <typename T>
struct NodeRef {
  OperatorId id;
};

/// What an argument of `defer` stands for in `graph`. Most stand for
/// themselves.
template <typename T>
const T &resolve(Graph &, const T &value) {
  // The recipe owns its arguments, so none is a temporary.
  return value; // NOLINT(bugprone-return-const-ref-from-parameter)
}
inline Context &resolve(Graph &graph, ContextRef) { return graph.context; }
template <typename T>
NodeOf<T> &resolve(Graph &graph, NodeRef<T> node) {
  return static_cast<NodeOf<T> &>(*graph.nodes[node.id]);
}
template <typename T>
std::vector<NodeOf<T> *> resolve(Graph &graph,
                                 const std::vector<NodeRef<T>> &nodes) {
  std::vector<NodeOf<T> *> resolved;
  resolved.reserve(nodes.size());
  for (NodeRef<T> node : nodes)
    resolved.push_back(&resolve(graph, node));
  return resolved;
}
template <typename T>
T resolve(Graph &graph, const Recipe<T> &recipe) {
  if constexpr (std::default_initializable<T>)
    if (!recipe)
      return T();
  return recipe(graph);
}
template <typename T>
std::vector<T> resolve(Graph &graph, const std::vector<Recipe<T>> &recipes) {
  std::vector<T> resolved;
  resolved.reserve(recipes.size());
  for (const Recipe<T> &recipe : recipes)
    resolved.push_back(resolve(graph, recipe));
  return resolved;
}

/// The recipe for `make(arguments...)`. It copies the arguments, which must not
/// be views, and which threads then share.
template <typename Make, typename... Arguments>
auto defer(Make make, Arguments... arguments) {
  using Result = decltype(make(resolve(std::declval<Graph &>(), arguments)...));
  return Recipe<Result>(
      [make, ... arguments = std::move(arguments)](Graph &graph) {
        return make(resolve(graph, arguments)...);
      });
}

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_RECIPE_H
