#include "tools/export/prometheus/Inventory.h"

#include "dialects/pre/NativeHistograms.h"
#include "passes/frontend/promql/Variables.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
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
    paths.insert(file.path);
    if (!file.wrapper)
      inventory.files.push_back(&file);
    editors.try_emplace(&file, file);
    for (const Node *document : file.documents)
      count(*document, uses);
    if (!file.groupLists.empty()) {
      inventory.ruleFiles.insert(file.wrapper ? file.wrapper->file : &file);
      if (!inventory.manifest)
        inventory.manifest =
            file.wrapper ? file.wrapper->manifest : file.ruleManifest;
    }
    for (const Node *groups : file.groupLists)
      for (const Node *group : groups->items)
        if (const Node *list = group->find("rules"))
          for (const Node *rule : list->items)
            addRule(file, *group, *rule);
    for (const Node *dashboard : file.dashboards)
      addTargets(file, *dashboard, /*isPanel=*/true,
                 hasFilters(*dashboard)
                     ? "its dashboard has ad hoc filters or grouping, which "
                       "may need any label"
                     : "");
    for (const Node *alerts : file.grafanaAlerts)
      addTargets(file, *alerts, /*isPanel=*/false, "");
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
    Inventory::Place place;
    Freedom freedom;
    std::string why;
  };
  struct Target {
    Inventory::Place place;
    bool isPanel;
    /// Why it cannot be rewritten, or empty.
    StringRef why;
    bool isSeen = false;
  };
  using Position = std::tuple<std::string, unsigned, unsigned>;

  static void count(const Node &node, DenseMap<const Node *, unsigned> &uses) {
    ++uses[&node];
    for (const Node *item : node.items)
      count(*item, uses);
    for (Node::Entry entry : node.entries)
      count(*entry.value, uses);
  }

  /// Whether a viewer may add a matcher to every selector, or a key to every
  /// aggregate.
  static bool hasFilters(const Node &dashboard) {
    const Node *templating = dashboard.find("templating");
    const Node *list = templating ? templating->find("list") : nullptr;
    return list && llvm::any_of(list->items, [](const Node *variable) {
             const Node *type = variable->find("type");
             return type && (type->text == "adhoc" || type->text == "groupby");
           });
  }

  /// Why `scalar` cannot be given another text. Empty if it can.
  StringRef whyFixed(const YamlFile &file, const Node &scalar) const {
    if (uses.lookup(&scalar) > 1)
      return "a YAML alias repeats its expression";
    if (!editors.at(&file).replace(scalar, scalar, ""))
      return notEditable;
    return file.wrapper ? whyFixed(*file.wrapper->file, *file.wrapper->scalar)
                        : "";
  }

  void addTargets(const YamlFile &file, const Node &node, bool isPanel,
                  StringRef why) {
    // Schema v2's layouts may share a panel.
    if (!visited.insert(&node).second)
      return;
    StringRef inLibrary =
        "it is in a library panel, which an import does not replace";
    if (const Node *link = node.find("libraryPanel");
        link && link->kind == Node::Kind::Mapping)
      why = inLibrary;
    if (const Node *expr = node.find("expr"))
      targets.try_emplace(positionOf(file, *expr),
                          Target{{&file, &node},
                                 isPanel,
                                 why.empty() ? whyFixed(file, *expr) : why});
    for (const Node *item : node.items)
      addTargets(file, *item, isPanel, why);
    for (auto [key, value] : node.entries)
      addTargets(file, *value, isPanel,
                 key->text == "__elements" ? inLibrary : why);
  }

  bool hasAlias(const Node &node) const {
    return uses.lookup(&node) > 1 ||
           llvm::any_of(node.entries, [&](Node::Entry entry) {
             return hasAlias(*entry.value);
           });
  }

  void addRule(const YamlFile &file, const Node &group, const Node &rule) {
    const Node *expr = rule.find("expr");
    if (!expr)
      return;
    Found found = {{&file, &rule, hasAlias(rule)}};
    std::tie(found.freedom, found.why) = freedomOf(group);
    StringRef why = whyFixed(file, *expr);
    if (why.empty() && !editors.at(&file).insertBefore(rule, "", ""))
      why = notEditable;
    if (!why.empty())
      found = {found.place, Freedom::None, why.str()};
    rules.try_emplace(positionOf(file, *expr), found);
  }

  static Position positionOf(const YamlFile &file, const Node &expr) {
    return {file.path, expr.textLine, expr.textColumn};
  }

  static Position positionOf(pre::QueryOp query) {
    auto at = dyn_cast<FileLineColLoc>(query.getLoc());
    if (!at)
      return {};
    return {at.getFilename().str(), at.getLine(), at.getColumn()};
  }

  void addMember(Scope &scope, pre::QueryOp query) {
    scope.members.push_back({query, /*isEditable=*/false});
    if (!query.getInput())
      return;
    auto rule = rules.find(positionOf(query));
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
    Position at = positionOf(query);
    auto found = targets.find(at);
    if (found == targets.end()) {
      // A query in IR may not be what its text says.
      const std::string &path = std::get<0>(at);
      bool isText = paths.contains(path) || path == "<promql>";
      inventory.scopes.push_back({Scope::Unrecorded, "", {{query, isText}}});
      return;
    }
    // A repeated panel is one text, with variables that are left in it.
    Target &target = found->second;
    if (std::exchange(target.isSeen, true))
      return;
    std::string why = target.why.str();
    if (auto variable = findVariableInCode(query); variable && why.empty())
      why = *variable + " changes with the view, and a recording cannot";
    if (target.isPanel)
      panels.members.push_back({query, why.empty()});
    else
      inventory.scopes.push_back(
          {Scope::Unrecorded, "", {{query, why.empty()}}});
    if (why.empty())
      inventory.places[query] = target.place;
    else
      inventory.limits.emplace_back(query, why);
  }

  static constexpr const char *notEditable =
      "its file is not UTF-8, or its YAML cannot be edited in place";

  Inventory &inventory;
  llvm::StringSet<> paths;
  std::map<const YamlFile *, YamlEditor> editors;
  /// How often each node stands in its file, counting aliases.
  DenseMap<const Node *, unsigned> uses;
  DenseSet<const Node *> visited;
  /// By the position of their expressions.
  std::map<Position, Found> rules;
  std::map<Position, Target> targets;
  Scope panels = {Scope::Panels, "dashboards"};
};
} // namespace

bool readsNativeHistograms(Operation *op) {
  return pre::needsNativeHistograms(op) ||
         llvm::any_of(op->getOperands(), [](Value input) {
           return readsNativeHistograms(input.getDefiningOp());
         });
}

Inventory::Inventory(ModuleOp module,
                     ArrayRef<std::unique_ptr<YamlFile>> files) {
  Surveyor surveyor(*this);
  for (const std::unique_ptr<YamlFile> &file : files)
    surveyor.addFile(*file);
  surveyor.addQueries(module);
}

} // namespace asap::prometheus
