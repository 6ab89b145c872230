#include "tools/export/prometheus/Files.h"

#include "tools/export/prometheus/FileEditor.h"
#include "tools/export/prometheus/NewRules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace mlir;

namespace asap::prometheus {
namespace {

using input::YamlFile;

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
      context = rewrite.query->getContext();
      for (Phase phase : {Phase::WarmUp, Phase::Steady}) {
        FileEditor &editor = editors[phase];
        for (size_t index : rewrite.introduces)
          if (const Recording &added = plan.recordings[index];
              !added.panelGroup)
            editor.insertBefore(place->second, added.name,
                                added.expr.in(phase));
        editor.replace(place->second, rewrite.expr.in(phase));
      }
      if (!pre::QueryOp(rewrite.query).getGroup())
        kinds.try_emplace(file->wrapper ? file->wrapper->file : file,
                          rewrite.kind == Scope::Panels
                              ? OutputFile::Dashboard
                              : OutputFile::GrafanaAlerts);
    }
  }

  FailureOr<std::vector<OutputFile>> make() {
    for (const YamlFile *file : inventory.ruleFiles)
      add(OutputFile::Rules, paths.takeFor("rules/", *file), file,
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
          paths.takeFor(kind->second == OutputFile::Dashboard
                            ? "dashboards/"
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

  std::string edit(const YamlFile &file, Phase phase) {
    if (broken)
      return "";
    FailureOr<std::string> text = editors[phase].textOf(file, context);
    broken = failed(text);
    return text.value_or("");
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
  /// Set if any file is edited.
  MLIRContext *context = nullptr;
  std::map<Phase, FileEditor> editors;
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

std::string Paths::takeFor(StringRef folder, const YamlFile &file) {
  StringRef extension = llvm::sys::path::extension(file.path);
  if (extension.empty())
    extension =
        StringRef(file.text).ltrim().starts_with("{") ? ".json" : ".yml";
  return take(folder, llvm::sys::path::stem(file.path), extension);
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
