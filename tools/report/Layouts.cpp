#include "tools/report/Layouts.h"

#include "dialects/support/Text.h"
#include "tools/report/Terminal.h"
#include "tools/support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace asap {
namespace {

constexpr double pixelsPerInch = 72;
/// Of the page's 11px monospace font.
constexpr double columnWidth = 6.7, lineHeight = 14, padding = 14;

tl::expected<std::string, std::string> runDot(StringRef graphs) {
  ErrorOr<std::string> dot = sys::findProgramByName("dot");
  if (!dot)
    return tl::unexpected<std::string>(
        "the HTML report needs Graphviz: its 'dot' program is not on PATH");
  SmallString<128> in, out;
  std::error_code error = sys::fs::createTemporaryFile("asap", "dot", in);
  FileRemover removeIn(in, !error);
  if (!error)
    error = sys::fs::createTemporaryFile("asap", "plain", out);
  FileRemover removeOut(out, !error);
  if (!error)
    error = writeFile(in.str().str(), [&](raw_ostream &os) {
      os << graphs;
      return true;
    });
  if (error)
    return tl::unexpected("cannot write a temporary file: " + error.message());

  int status = sys::ExecuteAndWait(*dot, {*dot, "-Tplain", "-y"}, std::nullopt,
                                   {in.str(), out.str(), std::nullopt});
  auto result = MemoryBuffer::getFile(out);
  if (status != 0 || !result)
    return tl::unexpected("'" + *dot + "' could not lay out the plan");
  return (*result)->getBuffer().str();
}

int64_t pixels(StringRef inches) {
  double value = 0;
  to_float(inches, value);
  return std::llround(value * pixelsPerInch);
}

/// Reads `dot`'s plain format, whose lines are `graph SCALE WIDTH HEIGHT`,
/// `node NAME X Y WIDTH HEIGHT ...`, `edge FROM TO N X1 Y1 ...` and `stop`.
json::Array readLayouts(StringRef text) {
  json::Array layouts, boxes, arrows;
  json::Object layout;
  for (StringRef line : split(text, '\n')) {
    SmallVector<StringRef> words;
    SplitString(line, words);
    size_t count = 0;
    if (words.size() == 4 && words[0] == "graph") {
      layout = json::Object{{"width", pixels(words[2])},
                            {"height", pixels(words[3])}};
    } else if (words.size() > 5 && words[0] == "node") {
      boxes.push_back(
          json::Array(map_range(ArrayRef(words).slice(2, 4), pixels)));
    } else if (words.size() > 3 && words[0] == "edge" &&
               to_integer(words[3], count) && 4 + 2 * count <= words.size()) {
      std::string path = "M";
      for (auto [i, word] : enumerate(ArrayRef(words).slice(4, 2 * count)))
        path += (i == 2 ? "C" : " ") + std::to_string(pixels(word));
      arrows.push_back(path);
    } else if (line == "stop") {
      layout["boxes"] = std::exchange(boxes, {});
      layout["arrows"] = std::exchange(arrows, {});
      layouts.push_back(std::exchange(layout, {}));
    }
  }
  return layouts;
}

} // namespace

size_t Layouts::add(ArrayRef<unsigned> part) {
  std::string text = "digraph { ranksep=0.3; nodesep=0.2; edge [dir=none]; "
                     "node [shape=box, fixedsize=true, label=\"\"];\n";
  raw_string_ostream os(text);
  for (auto [position, id] : enumerate(part)) {
    const PlanGraph::Box &box = graph.boxes[id];
    size_t columns = 0;
    for (const std::string &line : box.lines)
      columns = std::max(columns, widthOf(line));
    // Rounded up, so that more parts have one shape.
    os << formatv("{0} [width={1:f2}, height={2:f2}];\n", position,
                  (alignTo(columns, 4) * columnWidth + padding) / pixelsPerInch,
                  (box.lines.size() * lineHeight + padding) / pixelsPerInch);
    for (unsigned from : box.inputs)
      os << lower_bound(part, from) - part.begin() << " -> " << position
         << ";\n";
  }
  os << "}\n";
  auto [entry, isNew] = known.try_emplace(text, known.size());
  if (isNew)
    input += text;
  return entry->second;
}

tl::expected<json::Array, std::string> Layouts::run() const {
  auto layouts = runDot(input).map(readLayouts);
  if (layouts && layouts->size() != known.size())
    return tl::unexpected<std::string>("'dot' left out part of the plan");
  return layouts;
}

} // namespace asap
