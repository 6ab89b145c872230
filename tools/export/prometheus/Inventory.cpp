#include "tools/export/prometheus/Inventory.h"

#include "dialects/catalog/Measures.h"
#include "passes/frontend/Origin.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace asap::prometheus {
namespace {

using input::Node, input::YamlFile;

/// What a group's keys allow.
enum class Freedom { Record, ReadPanes, None };

std::pair<Freedom, std::string> freedomOf(const Node &group) {
  std::pair<Freedom, std::string> found = {Freedom::Record, ""};
  for (auto [key, value] : group.entries) {
    StringRef name = key->text;
    if (name == "limit" || name == "labels") {
      if (!value->entries.empty() || !StringRef(value->text).ltrim('0').empty())
        found = {Freedom::ReadPanes, "its group's '" + key->text +
                                         "' would apply to a new rule too"};
    } else if (!llvm::is_contained<StringRef>(
                   {"name", "interval", "rules", "query_offset",
                    "evaluation_delay", "partial_response_strategy",
                    "align_evaluation_time_on_interval", "source_tenants"},
                   name)) {
      return {Freedom::None, "its group has vmalert's '" + key->text +
                                 "', and vmalert cannot chain rules"};
    }
  }
  return found;
}

/// promtool 2 cannot load native histograms, so no test would cover a rewrite.
bool readsNativeHistograms(Operation *op) {
  if (auto aggregate = dyn_cast<pre::AggregateOp>(op)) {
    StringRef name = aggregate.getMeasure().getName();
    pre::SchemaType input = pre::schemaOf(aggregate.getInput());
    if (catalog::measure(name).is(catalog::Measure::OfHistogram) ||
        (name.starts_with("histogram_") && input.getClosed() &&
         !input.getField(pre::ColumnAttr::getLabel(op->getContext(), "le"))))
      return true;
  }
  return llvm::any_of(op->getOperands(), [](Value input) {
    return readsNativeHistograms(input.getDefiningOp());
  });
}

/// The first variable in the text that is outside any string, as a window is.
std::optional<std::string> findVariableInCode(pre::QueryOp query) {
  for (const promql::Reference &variable :
       promql::findReferences(*query.getText()))
    if (variable.place == promql::Reference::Code)
      return std::string(variable.written);
  return std::nullopt;
}

class Surveyor {
public:
  explicit Surveyor(Inventory &inventory) : inventory(inventory) {}

  void addFile(const YamlFile &file) {
    files[file.path] = &file;
    YamlEditor editor(file);
    DenseMap<const Node *, unsigned> uses;
    for (const Node *document : file.documents)
      count(*document, uses);
    for (const Node *node : llvm::make_first_range(uses)) {
      if (const Node *type = node->find("type");
          type && (type->text == "adhoc" || type->text == "groupby"))
        filtered.insert(&file);
      if (const Node *elements = node->find("__elements"))
        addLibrary(file, *elements);
      if (const Node *link = node->find("libraryPanel");
          link && link->kind == Node::Kind::Mapping)
        addLibrary(file, *node);
    }
    bool hasRules = false;
    for (const Node *document : file.documents)
      forEachGroupList(*document, [&](const Node &groups) {
        hasRules = true;
        for (const Node *group : groups.items)
          if (const Node *list = group->find("rules"))
            for (const Node *rule : list->items)
              addRule(file, editor, *group, *rule, uses);
      });
    if (hasRules)
      inventory.ruleFiles.push_back(&file);
  }

  void addQueries(ModuleOp module) {
    llvm::MapVector<StringRef, Scope> groups;
    for (auto query : module.getOps<pre::QueryOp>()) {
      if (query.getGroup())
        addMember(groups[*query.getGroup()], query);
      else if (query.getInput())
        addOther(query);
    }
    llvm::append_range(inventory.scopes, llvm::make_second_range(groups));
    inventory.scopes.push_back(std::move(panels));
    for (Scope &scope : inventory.scopes)
      for (auto &[query, isEditable] : scope.members)
        if (isEditable &&
            readsNativeHistograms(query.getInput().getDefiningOp())) {
          isEditable = false;
          inventory.limits.emplace_back(query, "it reads native histograms");
        }
  }

private:
  struct Found {
    Inventory::RulePlace place;
    Freedom freedom;
    std::string why;
  };

  static void count(const Node &node, DenseMap<const Node *, unsigned> &uses) {
    ++uses[&node];
    for (const Node *item : node.items)
      count(*item, uses);
    for (Node::Entry entry : node.entries)
      count(*entry.value, uses);
  }

  void addLibrary(const YamlFile &file, const Node &panels) {
    DenseMap<const Node *, unsigned> uses;
    count(panels, uses);
    for (const Node *node : llvm::make_first_range(uses))
      library.insert({&file, node->begin});
  }

  void forEachGroupList(const Node &node,
                        function_ref<void(const Node &)> visit) {
    const Node *kind = node.find("kind");
    if (kind && kind->text == "PrometheusRule" && !inventory.manifest)
      inventory.manifest = &node;
    if (const Node *groups = node.find("groups"); groups && !kind)
      return visit(*groups);
    for (const Node *item : node.items)
      forEachGroupList(*item, visit);
    if (!kind)
      return;
    if (const Node *inner =
            node.find(kind->text == "PrometheusRule" ? "spec" : "items"))
      forEachGroupList(*inner, visit);
  }

  void addRule(const YamlFile &file, const YamlEditor &editor,
               const Node &group, const Node &rule,
               const DenseMap<const Node *, unsigned> &uses) {
    const Node *expr = rule.find("expr");
    if (!expr)
      return;
    Found found = {{&file, &rule}};
    std::tie(found.freedom, found.why) = freedomOf(group);
    auto forbid = [&](StringRef why) {
      found.freedom = Freedom::None;
      found.why = why;
    };
    if (uses.lookup(expr) > 1)
      forbid("a YAML alias repeats its expression");
    else if (!editor.replace(rule, *expr, "") ||
             !editor.insertBefore(rule, "", ""))
      forbid("its file is not UTF-8, or its YAML cannot be edited in place");
    rules.try_emplace({file.path, expr->textLine, expr->textColumn}, found);
  }

  static FileLineColLoc positionOf(pre::QueryOp query) {
    return dyn_cast<FileLineColLoc>(query.getLoc());
  }

  void addMember(Scope &scope, pre::QueryOp query) {
    scope.members.push_back({query, /*isEditable=*/false});
    if (!query.getInput())
      return;
    FileLineColLoc at = positionOf(query);
    auto rule =
        at ? rules.find({at.getFilename().str(), at.getLine(), at.getColumn()})
           : rules.end();
    if (rule == rules.end()) {
      inventory.limits.emplace_back(query, "its rule file is not an input");
      return;
    }
    const Found &found = rule->second;
    if (found.freedom != Freedom::Record)
      inventory.limits.emplace_back(query, found.why);
    if (found.freedom == Freedom::None)
      return;
    scope.members.back().isEditable = true;
    scope.kind =
        found.freedom == Freedom::Record ? Scope::Group : Scope::Unrecorded;
    scope.identity = llvm::sys::path::filename(found.place.file->path).str() +
                     "\n" + query.getGroup()->str();
    inventory.places[query] = found.place;
  }

  void addOther(pre::QueryOp query) {
    FileLineColLoc at = positionOf(query);
    const YamlFile *file = at ? files.lookup(at.getFilename()) : nullptr;
    std::optional<SavedPlace> saved = savedPlaceOf(query);
    if (!saved || !file) {
      // A query in IR may not be what its text says.
      bool isText = file || (at && at.getFilename() == "<promql>");
      inventory.scopes.push_back({Scope::Unrecorded, "", {{query, isText}}});
      return;
    }
    // A repeated panel is one text, with variables that are left in it.
    if (!seenPanels.insert({file, saved->begin}).second)
      return;
    if (!llvm::is_contained(inventory.dashboards, file))
      inventory.dashboards.push_back(file);
    std::string why;
    if (filtered.contains(file))
      why = "its dashboard has ad hoc filters or grouping, which may need any "
            "label";
    else if (library.contains({file, saved->begin}))
      why = "it is in a library panel, which an import does not replace";
    else if (std::optional<std::string> variable = findVariableInCode(query))
      why = *variable + " changes with the view, and a recording cannot";
    panels.members.push_back({query, why.empty()});
    if (!why.empty())
      inventory.limits.emplace_back(query, why);
  }

  Inventory &inventory;
  llvm::StringMap<const YamlFile *> files;
  /// By the position of their expressions.
  std::map<std::tuple<std::string, unsigned, unsigned>, Found> rules;
  /// The dashboards that let a viewer add a matcher to every selector, or a key
  /// to every aggregate.
  DenseSet<const YamlFile *> filtered;
  Scope panels = {Scope::Panels, "dashboards"};
  /// Expressions, by where they begin.
  DenseSet<std::pair<const YamlFile *, size_t>> seenPanels, library;
};
} // namespace

Inventory::Inventory(ModuleOp module,
                     ArrayRef<std::unique_ptr<YamlFile>> files) {
  Surveyor surveyor(*this);
  for (const std::unique_ptr<YamlFile> &file : files)
    surveyor.addFile(*file);
  surveyor.addQueries(module);
}

} // namespace asap::prometheus
