// Opens Kubernetes objects: lists, rules, dashboards, and the files that a
// ConfigMap or a GrafanaDashboard holds as text.

#include "tools/input/Classifier.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace asap::input {

/// `shop/alerts`, or only the name if it has no namespace.
static std::string nameOf(const Node &manifest) {
  std::string name;
  if (const Node *metadata = manifest.find("metadata"))
    for (StringRef key : {"namespace", "name"})
      if (const Node *part = metadata->find(key))
        name += (name.empty() ? "" : "/") + part->text;
  return name.empty() ? "unnamed" : name;
}

void Classifier::classifyManifest(const Node &root, StringRef kind) {
  Field manifest(&root, "a " + kind.str(), messages);
  const Node *spec = root.find("spec");
  if (kind.starts_with("Dashboard") && spec && isDashboard(*spec)) {
    addDashboard(*spec);
  } else if (kind.ends_with("List") && root.find("items")) {
    // The API server names the kind only on the list.
    for (const Field &item : manifest["items"].getItems("an item"))
      if (kind == "List" || item["kind"])
        classify(item.getNode());
      else
        classifyManifest(item.getNode(), kind.drop_back(4));
  } else if (kind == "ConfigMap" && !wrapper) {
    openConfigMap(root);
  } else if (kind == "GrafanaDashboard" && !wrapper) {
    if (manifest.require("spec"))
      openGrafanaDashboard(root);
  } else if (kind == "GrafanaAlertRuleGroup") {
    if (manifest.require("spec"))
      add(Document::Kind::GrafanaAlerts, manifest["spec"]);
  } else if (kind != "PrometheusRule" && kind != "VMRule") {
    skipObject(root, "a manifest of kind " + quote(kind));
  } else if (manifest.require("spec")) {
    noteOtherKeys(root, {"apiVersion", "kind", "metadata", "spec", "status"});
    if (kind == "PrometheusRule" && !file->ruleManifest)
      file->ruleManifest = &root;
    addRules(*spec, /*isInManifest=*/true,
             kind == "VMRule" ? Document::Kind::VictoriaRules
                              : Document::Kind::Rules);
  }
}

/// A ConfigMap may hold any program's settings, in any syntax.
static bool mayBeInput(StringRef text) {
  static constexpr StringRef keys[] = {"expr", "rule_files",
                                       "evaluation_interval"};
  return any_of(keys, [&](StringRef key) {
    return text.contains(key.str() + ":") || text.contains(key.str() + "\"");
  });
}

void Classifier::openConfigMap(const Node &manifest) {
  bool holdsInput = false;
  if (const Node *data = manifest.find("data"))
    for (auto [key, value] : data->entries)
      if (mayBeInput(value->text)) {
        holdsInput = true;
        openEmbedded(manifest, *data, *value, key->text);
      }
  if (const Node *data = manifest.find("binaryData"))
    for (auto [key, value] : data->entries)
      if (StringRef name = key->text;
          hasInputExtension(name) ||
          (name.consume_back(".gz") && hasInputExtension(name)))
        messages.add(Severity::Warning, key->getPosition(),
                     "skipped " + quote(key->text) +
                         ", which is in 'binaryData': give the file itself");
  if (!holdsInput)
    skip(manifest.getPosition(), "a ConfigMap with no rules or dashboards");
}

void Classifier::openGrafanaDashboard(const Node &manifest) {
  const Node &spec = *manifest.find("spec");
  if (const Node *json = spec.find("json"); json && !json->text.empty())
    return openEmbedded(manifest, spec, *json, "");
  for (StringRef key : {"gzipJson", "jsonnet", "jsonnetLib"})
    if (const Node *encoded = spec.find(key))
      return messages.add(Severity::Warning, encoded->getPosition(),
                          "skipped a dashboard in " + quote(key) +
                              ": give it as JSON");
  skip(manifest.getPosition(),
       "a GrafanaDashboard that only refers to its dashboard");
}

void Classifier::openEmbedded(const Node &manifest, const Node &mapping,
                              const Node &scalar, const std::string &name) {
  std::string path = embeddedPaths.take(
      file->path + "/" +
      tidyName(nameOf(manifest) + (name.empty() ? ".json" : "/" + name)));
  // Like a file in a folder, it is skipped if it has a fault.
  Contents inner;
  Classifier classifier(/*isNamed=*/false, inner, messages);
  classifier.wrapper = {file, &manifest, &mapping, &scalar};
  if (!messages.tryOrSkip([&] { classifier.read(path, scalar.text); }))
    return;
  append_range(contents.documents, inner.documents);
  for (std::unique_ptr<YamlFile> &embedded : inner.files)
    contents.files.push_back(std::move(embedded));
}

} // namespace asap::input
