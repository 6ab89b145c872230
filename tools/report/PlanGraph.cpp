#include "tools/report/PlanGraph.h"

#include "dialects/pre/Duration.h"
#include "dialects/support/Text.h"
#include "passes/select/Predictions.h"
#include "rules/engine/OpGraphCache.h"
#include "tools/report/Overview.h"
#include "tools/report/Terminal.h"
#include "tools/report/Words.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap {
namespace {

constexpr size_t boxColumns = 32;

enum { Data, AtIngestion, Kept, Shared, AtQuery, Answer };
constexpr PlanGraph::Kind allKinds[] = {
    {"data", "raw data", "#eceff3", "#6b7482"},
    {"ingestion", "as data arrives", "#dbeafe", "#2563eb"},
    {"kept", "kept between runs", "#ede4fd", "#7c3aed"},
    {"shared", "once for several queries", "#fdf0cd", "#c2790a"},
    {"query", "at each run", "#ffffff", "#6b7482"},
    {"answer", "a query", "#d9f5e3", "#15803d"}};

/// One line, or two if it can be split where both fit.
SmallVector<std::string> wrap(StringRef raw) {
  std::string clean = terminal::printable(raw);
  StringRef text = clean;
  size_t split = text.take_front(boxColumns + 1).find_last_of(" {");
  if (widthOf(text) <= boxColumns || split == 0 || split == StringRef::npos)
    return {terminal::shortened(text, boxColumns)};
  return {text.take_front(split).str(),
          terminal::shortened(text.substr(split).ltrim(), boxColumns)};
}

void showStorage(PlanGraph::Box &box, MaterializeOp stored) {
  box.text += "; " + stored.describe();
  if (stored.getTiming() == Timing::Query && !box.isStored)
    box.kind = &allKinds[stored.getKept() ? Kept : Shared];
  if (stored.getTiming() == Timing::Query && !stored.getKept())
    return;
  box.isStored = true;
  std::string size = words::bytes(predicted(stored, bytesAttrName));
  if (stored.getDisk())
    size += " on disk";
  if (stored.getRetention())
    size += " for " + formatDuration(*stored.getRetention());
  box.text += ", " + size;
  box.lines.push_back(size);
}

/// Graphviz reads escapes and HTML entities in a label.
std::string escapeLabel(StringRef text) {
  std::string escaped;
  for (char c : text) {
    if (c == '"' || c == '\\')
      escaped += '\\';
    escaped += c == '&' ? "&amp;" : std::string(1, c);
  }
  return escaped;
}

} // namespace

ArrayRef<PlanGraph::Kind> PlanGraph::kinds() { return allKinds; }

PlanGraph::PlanGraph(ModuleOp plan) {
  DenseMap<Attribute, unsigned> scans;
  for (Operation &op : plan.getOps()) {
    auto query = dyn_cast<pre::QueryOp>(op);
    if (query ? !query.getInput() : !isOperator(&op))
      continue;
    if (auto stored = dyn_cast<MaterializeOp>(op)) {
      unsigned id = boxOf.at(stored.getInput().getDefiningOp());
      boxOf[stored] = id;
      showStorage(boxes[id], stored);
      continue;
    }
    bool isScan = isa<pre::ScanOp>(op);
    unsigned id = boxOf[&op] =
        isScan ? scans.try_emplace(op.getPropertiesAsAttribute(), boxes.size())
                     .first->second
               : boxes.size();
    if (id < boxes.size())
      continue;

    Box &box = boxes.emplace_back();
    box.kind = &allKinds[query                                ? Answer
                         : isScan                             ? Data
                         : timingOf(&op) == Timing::Ingestion ? AtIngestion
                                                              : AtQuery];
    box.text = query ? query.getQueryName().str() : words::operation(&op);
    box.lines = wrap(box.text);
    for (Value input : op.getOperands())
      if (unsigned from = boxOf.at(input.getDefiningOp());
          !llvm::is_contained(box.inputs, from))
        box.inputs.push_back(from);
  }
}

std::vector<unsigned> PlanGraph::partOf(pre::QueryOp query) const {
  llvm::SetVector<unsigned, std::vector<unsigned>> part;
  part.insert(boxOf.at(query));
  for (size_t i = 0; i < part.size(); ++i)
    part.insert_range(boxes[part[i]].inputs);
  std::vector<unsigned> ids = part.takeVector();
  llvm::sort(ids);
  return ids;
}

void printDot(const PlanGraph &graph, raw_ostream &os) {
  os << "digraph plan {\n"
        "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, "
        "fontsize=11];\n"
        "  edge [color=\"#6b7482\", arrowsize=0.7];\n";
  for (auto [id, box] : llvm::enumerate(graph.boxes)) {
    os << "  n" << id << " [label=\""
       << llvm::join(llvm::map_range(box.lines, escapeLabel), "\\n")
       << "\", class=" << box.kind->name << ", fillcolor=\"" << box.kind->fill
       << "\", color=\"" << box.kind->stroke << '"'
       << (box.isStored ? ", penwidth=2.5" : "") << "];\n";
    for (unsigned input : box.inputs)
      os << "  n" << input << " -> n" << id << ";\n";
  }
  os << "}\n";
}

} // namespace asap
