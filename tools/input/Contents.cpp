#include "tools/input/Contents.h"

#include "dialects/IRLimits.h"
#include "tools/input/Limits.h"
#include "tools/input/WorkloadFile.h"
#include "tools/support/InputFiles.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace asap::input {

static std::string getExtension(StringRef path) {
  return sys::path::extension(path).lower();
}

bool hasInputExtension(StringRef path) {
  return is_contained<StringRef>(
      {".yaml", ".yml", ".json", ".rules", ".mlir", ".sql"},
      getExtension(path));
}

/// For pipes, which have no extension to go by.
static bool looksLikeIR(StringRef text) {
  return any_of(split(text, '\n'), [](StringRef line) {
    line = line.ltrim();
    return line.starts_with("pre.query ") || line.starts_with("pre.source ") ||
           line.starts_with("pre.deployment ") ||
           line.starts_with("\"pre.query\"(");
  });
}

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

namespace {
class Classifier {
public:
  Classifier(bool isNamed, Messages &messages)
      : isNamed(isNamed), messages(messages) {}

  /// Whether the file is the output of `asap plan --format json`.
  bool isPlan = false;

  Contents read(const std::string &path) {
    std::string name = path == "-" ? "<stdin>" : path;
    std::string extension = getExtension(path);
    bool mayBeIR = extension == ".mlir" || extension.empty();
    Parsed<std::string> text =
        readFile(path, mayBeIR ? maxIRBytes : maxTextBytes);
    if (!text) {
      messages.error({name}, "cannot read it: " + text.error());
      return {};
    }
    StringRef bare = *text;
    bare.consume_front("\xEF\xBB\xBF");
    bool isIR = extension == ".mlir" || (mayBeIR && looksLikeIR(bare));
    bool isSql =
        extension == ".sql" || (extension.empty() && looksLikeSql(bare));
    if (!isIR && text->size() > maxTextBytes)
      messages.error({name},
                     "cannot read it: " + describeSizeLimit(maxTextBytes));
    else if (!isIR && !isSql)
      readYaml(name, *text);
    else if (hasUTF16ByteOrderMark(ArrayRef(bare.data(), bare.size())))
      messages.error({name, 1, 1}, "the file is UTF-16; save it as UTF-8");
    else if (isIR && !isNamed && !looksLikeIR(bare))
      skip({name}, "IR with no query, source or deployment");
    else if (isIR)
      readIR(name, bare);
    else
      contents.sql = readSqlFile(name, bare, messages);
    return std::move(contents);
  }

private:
  void refuse(const Position &at, const Twine &why) {
    if (isNamed)
      messages.error(at, why);
    else
      messages.add(Severity::Warning, at, "skipped: " + why);
  }

  void refuseHelm(const Position &at) {
    refuse(at, "this is an unrendered Helm template; render its chart first, "
               "as in 'helm template CHART | asap plan -'");
  }

  void skip(const Position &at, const Twine &what) {
    messages.add(Severity::Note, at, "skipped " + what);
  }

  void readIR(const std::string &name, StringRef text) {
    if (std::optional<IRExcess> excess = findIRExcess(text))
      messages.error({name, excess->line, excess->column}, excess->cause);
    else
      contents.ir = {name, text.str()};
  }

  void readYaml(const std::string &name, StringRef text) {
    auto yaml = parseYaml(name, text);
    if (!yaml) {
      if (size_t action = findHelmAction(text); action != StringRef::npos)
        refuseHelm(locate(name, text, action));
      else
        messages.error(yaml.error().position, yaml.error().text);
      return;
    }
    contents.yaml = std::move(*yaml);
    if (contents.yaml->documents.empty())
      skip({name}, "an empty file");
    for (const Node *document : contents.yaml->documents)
      classify(*document);
    // A folder may hold any number of files that are not inputs.
    if (contents.documents.empty())
      contents.yaml.reset();
  }

  void addRules(const Node &root, bool isInManifest = false,
                Document::Kind kind = Document::Kind::Rules) {
    if (const Node *action = findHelmScalar(root))
      return refuseHelm(action->getPosition());
    Field rules(&root, isInManifest ? "'spec'" : "a rule file", messages);
    // Operators add keys of their own to a manifest.
    if (isInManifest && rules["groups"])
      noteOtherKeys(root, {"groups"});
    else
      rules.checkKeys({"groups"}, {"namespace"});
    contents.documents.push_back({kind, rules});
  }

  static bool isDashboard(const Node &root) {
    return root.find("panels") || root.find("schemaVersion") ||
           (root.find("rows") && (root.find("title") || root.find("time") ||
                                  root.find("templating"))) ||
           (root.find("elements") && root.find("layout"));
  }

  void addDashboard(const Node &root) {
    if (root.find("elements"))
      return refuse(root.getPosition(),
                    "Grafana's dashboard schema v2 is not supported; export "
                    "the dashboard in the classic model");
    contents.documents.push_back(
        {Document::Kind::Dashboard, Field(&root, "a dashboard", messages)});
  }

  void classifyManifest(const Node &root, StringRef kind) {
    Field manifest(&root, "a " + kind.str(), messages);
    const Node *spec = root.find("spec");
    if (kind == "Dashboard" && spec && isDashboard(*spec)) {
      addDashboard(*spec);
    } else if (kind == "List" || kind == "PrometheusRuleList" ||
               kind == "VMRuleList") {
      for (const Field &item : manifest["items"].getItems("an item"))
        classify(item.getNode());
    } else if (kind != "PrometheusRule" && kind != "VMRule") {
      skip(root.getPosition(), "a manifest of kind " + quote(kind));
    } else if (manifest.require("spec")) {
      noteOtherKeys(root, {"apiVersion", "kind", "metadata", "spec", "status"});
      addRules(*spec, /*isInManifest=*/true,
               kind == "VMRule" ? Document::Kind::VictoriaRules
                                : Document::Kind::Rules);
    }
  }

  void noteOtherKeys(const Node &mapping, ArrayRef<StringRef> keys) {
    for (auto [key, value] : mapping.entries)
      if (!is_contained(keys, key->text))
        skip(key->getPosition(), "the key " + quote(key->text));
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

  /// Other tools' files have `groups`, `rules`, `sources` and `include` too, so
  /// one that nobody named is ours only if it has more of our shape.
  void classifyFound(const Node &root) {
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
      return skip(at, "a document that is neither a workload nor rules");
    for (auto [key, value] : root.entries)
      if (findNearest(key->text, getWorkloadKeys()).empty())
        return refuse(key->getPosition(),
                      "a workload file has no key " + quote(key->text));
    addWorkload(root);
  }

  void addWorkload(const Node &root) {
    contents.documents.push_back(
        {Document::Kind::Workload, Field(&root, "a workload file", messages)});
  }

  void classify(const Node &root) {
    Position at = root.getPosition();
    if (root.kind == Node::Kind::Null)
      return skip(at, "an empty document");
    if (const Node *kind = root.find("kind"))
      return classifyManifest(root, kind->text);
    if (any_of(root.items,
               [](const Node *item) { return item->find("kind"); })) {
      for (const Node *item : root.items)
        classify(*item);
      return;
    }
    // Grafana's HTTP API wraps a dashboard.
    for (const Node *dashboard : {&root, root.find("dashboard")})
      if (dashboard && isDashboard(*dashboard))
        return addDashboard(*dashboard);
    if (root.find("nodes") && root.find("edges")) {
      isPlan = root.find("queries") != nullptr;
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

  static constexpr const char *misplacedRules =
      "rules belong in a list under 'groups', and a manifest needs its 'kind'";

  bool isNamed;
  Messages &messages;
  Contents contents;
};
} // namespace

Contents readContents(StringRef path, bool isNamed, Messages &messages) {
  Classifier classifier(isNamed, messages);
  Contents contents;
  auto read = [&] { contents = classifier.read(path.str()); };
  if (isNamed)
    read();
  else if (!messages.tryOrSkip(read))
    contents = {};
  // A plan that was written into its own input folder may be written again.
  if (!classifier.isPlan)
    protectInput(path.str());
  return contents;
}

} // namespace asap::input
