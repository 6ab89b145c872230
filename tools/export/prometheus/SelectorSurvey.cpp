#include "tools/export/prometheus/SelectorSurvey.h"

#include "passes/frontend/Origin.h"
#include "passes/frontend/PromQLSpelling.h"
#include "passes/frontend/promql/Lexer.h"
#include "tools/input/dashboard/Datasources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace asap::prometheus {

using input::Node;
using Reader = OpenSelectors::Reader;

/// A query that came as IR may have no text.
static void addScansBeneath(Operation *op, StringRef origin,
                            OpenSelectors &found) {
  if (auto scan = dyn_cast<pre::ScanOp>(op); scan && !scan.getSource()) {
    auto matchers = spellMatchers(scan.getPredicateAttr());
    found.addAllIn(matchers ? "{" + llvm::join(*matchers, ", ") + "}"
                            : "{$any}",
                   origin, Reader::Other);
  }
  for (Value input : op->getOperands())
    addScansBeneath(input.getDefiningOp(), origin, found);
}

/// A template may run any of its strings: `{{ query "count({job='a'})" }}`.
static void addTemplate(const Node &node, OpenSelectors &found) {
  static const llvm::Regex action(R"(\{\{([^}]|\}[^}])*\}\})");
  static const llvm::Regex literal(R"("([^"\]|\\.)*"|`[^`]*`)");
  auto forEachMatch = [](const llvm::Regex &regex, StringRef text, auto visit) {
    for (SmallVector<StringRef> match; regex.match(text, &match);
         text = text.substr(match[0].end() - text.begin()))
      visit(match[0]);
  };
  // What printf fills in is as unknown as a variable.
  std::string text = llvm::join(llvm::split(node.text, "%"), "$");
  forEachMatch(action, text, [&](StringRef code) {
    forEachMatch(literal, code, [&](StringRef quoted) {
      if (auto tokens = promql::tokenize(quoted))
        found.addAllIn(tokens->front().string, node.getPosition().str(),
                       Reader::Rule);
    });
  });
}

static void addTemplates(const Node &node, OpenSelectors &found) {
  if (StringRef(node.text).contains("query"))
    addTemplate(node, found);
  for (const Node *item : node.items)
    addTemplates(*item, found);
  for (Node::Entry entry : node.entries)
    addTemplates(*entry.value, found);
}

/// Rules are left out, since fewer of their selectors are open.
static void addSavedQueries(const Node &node, const input::YamlFile &file,
                            OpenSelectors &found) {
  if (node.kind == Node::Kind::List &&
      llvm::is_contained(file.groupLists, &node))
    return;
  for (const Node *item : node.items)
    addSavedQueries(*item, file, found);
  const Node *datasource = node.find("datasource");
  bool isForeign = datasource && input::isForeignDatasource(*datasource);
  for (auto [key, value] : node.entries) {
    // A row's data source is not that of its panels.
    if (isForeign && key->text != "panels")
      continue;
    if (llvm::is_contained<StringRef>({"expr", "query"}, key->text))
      found.addAllIn(value->text, value->getPosition().str(), Reader::Other);
    addSavedQueries(*value, file, found);
  }
}

OpenSelectors
surveySelectors(ModuleOp module,
                ArrayRef<std::unique_ptr<input::YamlFile>> files) {
  OpenSelectors found;
  for (auto query : module.getOps<pre::QueryOp>()) {
    std::string origin = quote(query.getQueryName());
    if (query.getText() && query.getLanguage() != pre::QueryLanguage::SQL)
      found.addAllIn(*query.getText(), origin,
                     query.getGroup() ? Reader::Rule : Reader::Other,
                     bindingsOf(query));
    else if (query.getInput() && !pre::isRelation(query.getInput()))
      addScansBeneath(query.getInput().getDefiningOp(), origin, found);
  }
  for (const std::unique_ptr<input::YamlFile> &file : files)
    for (const Node *document : file->documents) {
      addTemplates(*document, found);
      addSavedQueries(*document, *file, found);
    }
  return found;
}

} // namespace asap::prometheus
