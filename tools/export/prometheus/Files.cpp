#include "tools/export/prometheus/Files.h"

#include "passes/frontend/Origin.h"
#include "tools/export/prometheus/NewRules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace asap::prometheus {
namespace {

using input::Node, input::YamlFile;
using NamedExpr = std::pair<std::string, std::string>;

/// What an edited file must read as.
struct Expected {
  DenseMap<const Node *, StringRef> texts;
  DenseMap<const Node *, std::vector<NamedExpr>> before;

  static bool holds(const Node *scalar, StringRef text) {
    return scalar && StringRef(scalar->text).trim() == text.trim();
  }

  bool agrees(const Node &old, const Node &edited) const {
    if (auto text = texts.find(&old); text != texts.end())
      return holds(&edited, text->second);
    ArrayRef<const Node *> items = edited.items;
    for (const Node *item : old.items) {
      for (const auto &[name, expr] : before.lookup(item)) {
        if (items.empty() || !holds(items[0]->find("record"), name) ||
            !holds(items[0]->find("expr"), expr))
          return false;
        items = items.drop_front();
      }
      if (items.empty() || !agrees(*item, *items[0]))
        return false;
      items = items.drop_front();
    }
    return old.kind == edited.kind && old.text == edited.text &&
           items.empty() &&
           llvm::equal(old.entries, edited.entries,
                       [&](Node::Entry a, Node::Entry b) {
                         return a.key->text == b.key->text &&
                                agrees(*a.value, *b.value);
                       });
  }
};

class FileMaker {
public:
  FileMaker(const Inventory &inventory, const Plan &plan)
      : inventory(inventory), plan(plan) {
    for (const Rewrite &rewrite : plan.rewrites) {
      if (rewrite.kind == Scope::Panels)
        panels[savedPlaceOf(rewrite.query)->file].push_back(&rewrite);
      else if (auto rule = inventory.places.find(rewrite.query);
               rule != inventory.places.end())
        rules[rule->second.file].push_back(&rewrite);
      else
        queries.push_back(&rewrite);
    }
  }

  FailureOr<std::vector<OutputFile>> make() {
    for (const YamlFile *file : inventory.ruleFiles)
      add(OutputFile::Rules, pathFor("rules/", *file, ".yml"), file,
          [&](Phase phase) { return editRules(*file, phase); });
    if (!plan.panes.empty())
      add(OutputFile::Added, paths.take("rules/", "asap-panes", ".yml"),
          nullptr, [&](Phase phase) {
            return NewRules::ofPanes(plan, phase).spell(inventory.manifest);
          });
    if (NewRules recorded = NewRules::ofPanels(plan); !recorded.empty())
      add(OutputFile::Added, paths.take("rules/", "asap-dashboards", ".yml"),
          nullptr, [&](Phase) { return recorded.spell(inventory.manifest); });
    if (NewRules backfill = NewRules::ofBackfill(plan); !backfill.empty())
      add(OutputFile::Backfill, backfillFile.str(), nullptr,
          [&](Phase) { return backfill.spell(nullptr); });
    for (const YamlFile *file : inventory.dashboards)
      if (panels.contains(file->path))
        add(OutputFile::Dashboard, pathFor("dashboards/", *file, ".json"), file,
            [&](Phase phase) { return editDashboard(*file, phase); });
    if (!queries.empty())
      add(OutputFile::Queries, "queries.yml", nullptr,
          [&](Phase phase) { return listQueries(phase); });
    if (broken)
      return failure();
    return std::move(files);
  }

private:
  void add(OutputFile::Kind kind, std::string path, const YamlFile *original,
           function_ref<std::string(Phase)> text) {
    files.push_back({kind,
                     std::move(path),
                     original,
                     {text(Phase::WarmUp), text(Phase::Steady)}});
  }

  std::string pathFor(StringRef folder, const YamlFile &file,
                      StringRef usualExtension) {
    StringRef extension = llvm::sys::path::extension(file.path);
    return paths.take(folder, llvm::sys::path::stem(file.path),
                      extension.empty() ? usualExtension : extension);
  }

  std::string editRules(const YamlFile &file, Phase phase) {
    YamlEditor editor(file);
    std::vector<Edit> edits;
    Expected expected;
    for (const Rewrite *rewrite : rules[&file]) {
      const Node &rule = *inventory.places.at(rewrite->query).rule;
      for (size_t index : rewrite->introduces) {
        const Recording &added = plan.recordings[index];
        edits.push_back(
            *editor.insertBefore(rule, added.name, added.expr.in(phase)));
        expected.before[&rule].emplace_back(added.name, added.expr.in(phase));
      }
      const Node &expr = *rule.find("expr");
      edits.push_back(*editor.replace(rule, expr, rewrite->expr.in(phase)));
      expected.texts[&expr] = rewrite->expr.in(phase);
    }
    if (edits.empty())
      return file.text;

    // YAML has too many spellings to trust an edit unread.
    std::string text = applyEdits(file.text, edits);
    auto edited = input::parseYaml(file.path, text);
    if (!broken &&
        (!edited || !llvm::equal(file.documents, (*edited)->documents,
                                 [&](const Node *a, const Node *b) {
                                   return expected.agrees(*a, *b);
                                 }))) {
      emitError(pre::QueryOp(rules[&file][0]->query).getLoc(),
                "cannot edit this file's rules in place; save it in plain "
                "block style, and export again");
      broken = true;
    }
    return text;
  }

  std::string editDashboard(const YamlFile &file, Phase phase) {
    std::vector<Edit> edits;
    for (const Rewrite *rewrite : panels[file.path]) {
      SavedPlace place = *savedPlaceOf(rewrite->query);
      edits.push_back(
          {place.begin, place.end, quoteJson(rewrite->expr.in(phase))});
    }
    return applyEdits(file.text, edits);
  }

  std::string listQueries(Phase phase) const {
    std::string text = "queries:\n";
    for (const Rewrite *rewrite : queries)
      text += "- name: " +
              spellYaml(pre::QueryOp(rewrite->query).getQueryName(), 2) +
              "\n  promql: " + spellYaml(rewrite->expr.in(phase), 2) + "\n";
    return text;
  }

  const Inventory &inventory;
  const Plan &plan;
  DenseMap<const YamlFile *, std::vector<const Rewrite *>> rules;
  llvm::StringMap<std::vector<const Rewrite *>> panels;
  std::vector<const Rewrite *> queries;
  Paths paths;
  std::vector<OutputFile> files;
  bool broken = false;
};
} // namespace

FailureOr<std::vector<OutputFile>> makeFiles(const Inventory &inventory,
                                             const Plan &plan) {
  return FileMaker(inventory, plan).make();
}

std::string Paths::take(StringRef folder, StringRef name, StringRef extension) {
  auto safe = [](StringRef text) {
    std::string kept;
    for (char c : text.take_front(120))
      kept += llvm::isAlnum(c) || c == '-' || c == '.' ? c : '_';
    return kept;
  };
  std::string stem = StringRef(safe(name)).trim("_.-").str();
  stem = folder.str() + (stem.empty() ? "unnamed" : stem);
  std::string path = stem + safe(extension);
  for (unsigned n = 2; !taken.insert(StringRef(path).lower()).second; ++n)
    path = stem + "-" + std::to_string(n) + safe(extension);
  return path;
}

} // namespace asap::prometheus
