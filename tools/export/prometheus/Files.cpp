#include "tools/export/prometheus/Files.h"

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
  DenseMap<const Node *, std::string> texts;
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
      auto place = inventory.places.find(rewrite.query);
      if (place == inventory.places.end()) {
        queries.push_back(&rewrite);
        continue;
      }
      const YamlFile *file = place->second.file;
      rewrites[file].push_back(&rewrite);
      if (file->wrapper)
        embedded[file->wrapper->file].insert(file);
      if (!pre::QueryOp(rewrite.query).getGroup())
        kinds.try_emplace(file->wrapper ? file->wrapper->file : file,
                          rewrite.kind == Scope::Panels
                              ? OutputFile::Dashboard
                              : OutputFile::GrafanaAlerts);
    }
  }

  FailureOr<std::vector<OutputFile>> make() {
    for (const YamlFile *file : inventory.ruleFiles)
      add(OutputFile::Rules, pathFor("rules/", *file), file,
          [&](Phase phase) { return edit(*file, phase); });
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
    for (const YamlFile *file : inventory.files) {
      auto kind = kinds.find(file);
      if (kind == kinds.end() || inventory.ruleFiles.contains(file))
        continue;
      add(kind->second,
          pathFor(kind->second == OutputFile::Dashboard ? "dashboards/"
                                                        : "grafana-alerts/",
                  *file),
          file, [&](Phase phase) { return edit(*file, phase); });
    }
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

  std::string pathFor(StringRef folder, const YamlFile &file) {
    StringRef extension = llvm::sys::path::extension(file.path);
    if (extension.empty())
      extension =
          StringRef(file.text).ltrim().starts_with("{") ? ".json" : ".yml";
    return paths.take(folder, llvm::sys::path::stem(file.path), extension);
  }

  /// Its text with each rewrite in it, and in the files that it holds.
  std::string edit(const YamlFile &file, Phase phase) {
    YamlEditor editor(file);
    std::vector<Edit> edits;
    Expected expected;
    for (const Rewrite *rewrite : rewrites.lookup(&file)) {
      const Node &rule = *inventory.places.at(rewrite->query).owner;
      for (size_t index : rewrite->introduces) {
        const Recording &added = plan.recordings[index];
        if (added.panelGroup)
          continue;
        edits.push_back(
            *editor.insertBefore(rule, added.name, added.expr.in(phase)));
        expected.before[&rule].emplace_back(added.name, added.expr.in(phase));
      }
      const Node &expr = *rule.find("expr");
      edits.push_back(*editor.replace(rule, expr, rewrite->expr.in(phase)));
      expected.texts[&expr] = rewrite->expr.in(phase);
    }
    for (const YamlFile *inner : embedded.lookup(&file)) {
      const YamlFile::Wrapper &wrapper = *inner->wrapper;
      std::string text = edit(*inner, phase);
      edits.push_back(*editor.replace(*wrapper.mapping, *wrapper.scalar, text));
      expected.texts[wrapper.scalar] = std::move(text);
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
      MLIRContext *context = plan.rewrites[0].query->getContext();
      emitError(FileLineColLoc::get(context, file.path, 1, 1),
                "cannot edit this file in place; save it in plain "
                "block style, and export again");
      broken = true;
    }
    return text;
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
  DenseMap<const YamlFile *, std::vector<const Rewrite *>> rewrites;
  /// The files with rewrites that each file holds as text.
  DenseMap<const YamlFile *, llvm::SetVector<const YamlFile *>> embedded;
  /// What each file with rewrites outside a rule group is.
  DenseMap<const YamlFile *, OutputFile::Kind> kinds;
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
