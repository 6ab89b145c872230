#include "tools/input/Classifier.h"

#include "tools/input/ServerConfig.h"
#include "tools/input/WorkloadFile.h"
#include "tools/input/dashboard/GrafanaAlerts.h"
#include "tools/input/dashboard/SchemaV2.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace asap::input {

static constexpr const char *misplacedRules =
    "rules belong in a list under 'groups', and a manifest needs its 'kind'";

/// The offset of a template action that only Helm gives a meaning. Alerts have
/// templates of their own, so braces alone say nothing.
static size_t findHelmAction(StringRef text) {
  for (size_t open = text.find("{{"); open != StringRef::npos;) {
    size_t close = text.find("}}", open);
    StringRef action = text.slice(open, close);
    for (StringRef word : {".Values", ".Release.", ".Chart.", ".Capabilities.",
                           ".Files.", "include \""})
      if (action.contains(word))
        return open;
    open = text.find("{{", close);
  }
  return StringRef::npos;
}

/// A template may be valid YAML, with its actions inside strings.
static const Node *findHelmScalar(const Node &node) {
  if (findHelmAction(node.text) != StringRef::npos)
    return &node;
  for (const Node *item : node.items)
    if (const Node *found = findHelmScalar(*item))
      return found;
  for (auto [key, value] : node.entries)
    if (key->text != "annotations")
      if (const Node *found = findHelmScalar(*value))
        return found;
  return nullptr;
}

/// Under a key such as `expr` or `errorQuery`, or in a file held as text.
static bool holdsQueries(const Node &node) {
  StringRef text = node.text;
  return text.contains("expr:") || text.contains("\"expr\"") ||
         any_of(node.items,
                [](const Node *item) { return holdsQueries(*item); }) ||
         any_of(node.entries, [](Node::Entry entry) {
           StringRef key = entry.key->text, value = entry.value->text;
           bool isQuery = key == "expr" || key == "promql" ||
                          (key.ends_with_insensitive("query") &&
                           value.find_first_of("({") != StringRef::npos);
           return (isQuery && !value.empty()) || holdsQueries(*entry.value);
         });
}

/// Allows for misspelling, so that it is reported and not skipped.
static bool hasKeyNear(const Node &root, ArrayRef<StringRef> keys) {
  return any_of(root.entries, [&](Node::Entry entry) {
    return !findNearest(entry.key->text, keys).empty();
  });
}

/// Whether `key`, or a misspelling of it, has a list in which some item has
/// one of `itemKeys`.
static bool hasItemWith(const Node &root, StringRef key,
                        ArrayRef<StringRef> itemKeys) {
  return any_of(root.entries, [&](Node::Entry entry) {
    return !findNearest(entry.key->text, key).empty() &&
           any_of(entry.value->items, [&](const Node *item) {
             return hasKeyNear(*item, itemKeys);
           });
  });
}

void Classifier::refuse(const Position &at, const Twine &why) {
  if (isNamed)
    messages.error(at, why);
  else
    messages.add(Severity::Warning, at, "skipped: " + why);
}

void Classifier::refuseHelm(const Position &at) {
  refuse(at, "this is an unrendered Helm template; render its chart first, "
             "as in 'helm template CHART | asap plan -'");
}

void Classifier::skip(const Position &at, const Twine &what) {
  messages.add(Severity::Note, at, "skipped " + what);
}

void Classifier::skipObject(const Node &root, const Twine &what) {
  // The queries of promtool's tests never run on a server.
  if (root.find("tests") || !holdsQueries(root))
    return skip(root.getPosition(), what);
  messages.add(Severity::Warning, root.getPosition(),
               "skipped " + what + ", which holds queries");
}

void Classifier::noteOtherKeys(const Node &mapping, ArrayRef<StringRef> keys) {
  for (auto [key, value] : mapping.entries)
    if (!is_contained(keys, key->text))
      skip(key->getPosition(), "the key " + quote(key->text));
}

void Classifier::read(const std::string &name, StringRef text) {
  if (size_t escape = text.find("\x1b["); escape != StringRef::npos)
    return refuse(locate(name, text, escape),
                  "the file has a terminal's colours; save it without them, as "
                  "'mimirtool rules print --disable-color' does");
  auto yaml = parseYaml(name, text);
  if (!yaml) {
    if (size_t action = findHelmAction(text); action != StringRef::npos)
      refuseHelm(locate(name, text, action));
    else
      messages.error(yaml.error().position, yaml.error().text);
    return;
  }
  file = yaml->get();
  file->wrapper = wrapper;
  if (file->documents.empty())
    skip({name}, "an empty file");
  for (const Node *document : file->documents)
    classify(*document);
  // A folder may hold any number of files that are not inputs.
  if (!contents.documents.empty())
    contents.files.insert(contents.files.begin(), std::move(*yaml));
}

void Classifier::add(Document::Kind kind, const Field &root) {
  contents.documents.push_back({kind, root, wrapper.has_value()});
  if (kind == Document::Kind::Rules && root)
    file->groupLists.push_back(&root.getNode());
  else if (kind == Document::Kind::Dashboard)
    file->dashboards.push_back(&root.getNode());
  else if (kind == Document::Kind::GrafanaAlerts)
    file->grafanaAlerts.push_back(&root.getNode());
}

void Classifier::addRules(const Node &root, bool isInManifest,
                          Document::Kind kind) {
  if (const Node *action = findHelmScalar(root))
    return refuseHelm(action->getPosition());
  Field rules(&root, isInManifest ? "'spec'" : "a rule file", messages);
  // Operators add keys of their own to a manifest.
  if (isInManifest && rules["groups"])
    noteOtherKeys(root, {"groups"});
  else
    rules.checkKeys({"groups"}, {"namespace"});
  add(kind, rules["groups"]);
}

void Classifier::addWorkload(const Node &root) {
  // Its includes would have no folder to start from.
  if (wrapper)
    return refuse(root.getPosition(),
                  "a workload file must be a file of its own");
  add(Document::Kind::Workload, Field(&root, "a workload file", messages));
}

bool Classifier::isDashboard(const Node &root) {
  return root.find("panels") || root.find("schemaVersion") ||
         (root.find("rows") && (root.find("title") || root.find("time") ||
                                root.find("templating"))) ||
         (root.find("elements") && root.find("layout"));
}

void Classifier::addDashboard(const Node &root) {
  add(Document::Kind::Dashboard,
      Field(root.find("elements") ? &toClassicDashboard(root, *file) : &root,
            "a dashboard", messages));
}

/// Whether `test` holds for the `rules` of any of the `groups` in `root`.
static bool anyGroup(const Node *root, function_ref<bool(const Node *)> test) {
  const Node *groups = root ? root->find("groups") : nullptr;
  return groups && any_of(groups->items, [&](const Node *group) {
           return test(group->find("rules"));
         });
}

/// A server lists a rule with `query` where its file has `expr`.
static bool hasListedRules(const Node *rules) {
  return rules && any_of(rules->items, [](const Node *rule) {
           return rule->find("query") && rule->find("type");
         });
}

/// `mimirtool rules print` gives each namespace's list of groups.
static bool listsNamespaces(const Node &root) {
  auto isGroup = [](const Node *item) {
    return item->find("name") && item->find("rules");
  };
  bool hasGroup = false;
  for (auto [name, groups] : root.entries) {
    if (groups->kind != Node::Kind::List || !all_of(groups->items, isGroup))
      return false;
    hasGroup |= !groups->items.empty();
  }
  return hasGroup && (root.entries.size() > 1 || !hasKeyNear(root, {"groups"}));
}

bool Classifier::addIfDistinctive(const Node &root) {
  // Grafana's HTTP API wraps a dashboard, and Prometheus's a list of rules.
  for (const Node *dashboard : {&root, root.find("dashboard")})
    if (dashboard && isDashboard(*dashboard)) {
      addDashboard(*dashboard);
      return true;
    }
  const Node *data = root.find("data");
  if (root.find("status") && data && data->find("groups"))
    add(Document::Kind::RulesReply, Field(data, "'data'", messages));
  else if (anyGroup(&root, hasListedRules))
    add(Document::Kind::RulesReply, Field(&root, "a reply", messages));
  else if (anyGroup(&root, hasGrafanaAlerts) || hasGrafanaAlerts(&root) ||
           hasGrafanaAlerts(root.find("rules")))
    add(Document::Kind::GrafanaAlerts,
        Field(&root, "a file of alerts", messages));
  else if (isServerConfig(root))
    add(Document::Kind::ServerConfig, Field(&root, "prometheus.yml", messages));
  else if (!listsNamespaces(root))
    return false;
  else
    for (auto [name, groups] : root.entries)
      add(Document::Kind::Rules, Field(groups, quote(name->text), messages));
  return true;
}

/// Other tools' files have `groups`, `rules`, `sources` and `include` too, so
/// one that nobody named is ours only if it has more of our shape.
void Classifier::classifyFound(const Node &root) {
  Position at = root.getPosition();
  if (hasItemWith(root, "queries", {"promql", "metricsql", "sql"}))
    return addWorkload(root);
  if (hasItemWith(root, "groups", {"rules"}))
    return addRules(root);
  if (hasItemWith(root, "rules", {"expr"}) ||
      (root.find("spec") && root.find("spec")->find("groups")))
    return refuse(at, misplacedRules);

  const Node *version = root.find("version");
  if (!hasKeyNear(root, getWorkloadKeys().drop_front()) ||
      root.find("apiVersion") || (version && !parseVersion(version->text)))
    return skipObject(root, "a document that is neither a workload nor rules");
  for (auto [key, value] : root.entries)
    if (findNearest(key->text, getWorkloadKeys()).empty())
      return refuse(key->getPosition(),
                    "a workload file has no key " + quote(key->text));
  addWorkload(root);
}

void Classifier::classify(const Node &root) {
  Position at = root.getPosition();
  if (root.kind == Node::Kind::Null)
    return skip(at, "an empty document");
  if (const Node *kind = root.find("kind"))
    return classifyManifest(root, kind->text);
  if (any_of(root.items, [](const Node *item) { return item->find("kind"); })) {
    for (const Node *item : root.items)
      classify(*item);
    return;
  }
  if (addIfDistinctive(root))
    return;
  if (const Node *params = root.find("params"); params && params->find("query"))
    return refuse(at, "a query log has each entry on one line, in UTF-8, with "
                      "its 'start' and 'end'");
  if (root.find("nodes") && root.find("edges")) {
    contents.mayBeOutput = root.find("queries") != nullptr;
    return refuse(at, "a plan in JSON is not an input; one in MLIR is");
  }
  if (!isNamed)
    classifyFound(root);
  else if (root.find("rules") || root.find("spec"))
    messages.error(at, misplacedRules);
  else if (hasKeyNear(root, {"groups"}) && !root.find("queries"))
    addRules(root);
  else if (hasKeyNear(root, getWorkloadKeys()))
    addWorkload(root);
  else
    messages.error(at, "expected a workload file (with 'queries'), a rule "
                       "file (with 'groups'), a PrometheusRule manifest or a "
                       "dashboard (with 'panels')");
}

} // namespace asap::input
