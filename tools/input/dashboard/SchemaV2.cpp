#include "tools/input/dashboard/SchemaV2.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace asap::input {
namespace {

/// Null if `node` is, or if a key is missing.
const Node *find(const Node *node, std::initializer_list<StringRef> path) {
  for (StringRef key : path)
    node = node ? node->find(key) : nullptr;
  return node;
}

StringRef textOf(const Node *node) {
  return node ? StringRef(node->text) : StringRef();
}

ArrayRef<const Node *> itemsOf(const Node *node) {
  return node ? ArrayRef(node->items) : ArrayRef<const Node *>();
}

class Converter {
public:
  Converter(const Node &spec, YamlFile &file) : spec(spec), file(file) {}

  const Node &convert() {
    if (const Node *elements = spec.find("elements"))
      for (auto [name, element] : elements->entries)
        panels[name->text] = convertPanel(*element);
    std::vector<const Node *> variables, shown;
    for (const Node *variable : itemsOf(spec.find("variables")))
      variables.push_back(convertVariable(*variable));
    addLayout(spec.find("layout"), shown);
    const Node *time = spec.find("timeSettings");
    return *mapping({{"time", time},
                     {"refresh", find(time, {"autoRefresh"})},
                     {"templating", mapping({{"list", list(variables)}})},
                     {"panels", list(shown)}});
  }

private:
  Node &add(Node::Kind kind, const Node &at) {
    return file.nodes.emplace_back(
        Node{kind, at.file, at.line, at.column, at.line, at.column});
  }
  const Node *scalar(const Twine &text) {
    Node &node = add(Node::Kind::Scalar, spec);
    node.text = text.str();
    return &node;
  }
  const Node *list(std::vector<const Node *> items) {
    Node &node = add(Node::Kind::List, spec);
    node.items = std::move(items);
    return &node;
  }
  /// The entries that are not null, and then any others of `base`.
  const Node *
  mapping(std::initializer_list<std::pair<StringRef, const Node *>> entries,
          const Node *base = nullptr) {
    Node &node = add(Node::Kind::Mapping, base ? *base : spec);
    for (auto [key, value] : entries)
      if (value)
        node.entries.push_back({scalar(key), value});
    if (base)
      append_range(node.entries, base->entries);
    return &node;
  }

  const Node *convertVariable(const Node &variable) {
    const Node *saved = variable.find("spec");
    StringRef kind = textOf(variable.find("kind"));
    kind.consume_back("Variable");
    // A switch saves its value alone.
    const Node *current = find(saved, {"current"});
    if (current && current->kind == Node::Kind::Scalar)
      current = mapping({{"value", current}});
    return mapping({{"type", scalar(kind == "Text" ? "textbox" : kind.lower())},
                    {"query", find(saved, {"pluginId"})},
                    {"current", current}},
                   saved);
  }

  /// v2alpha1 has the data source's type as the query's `kind`, and its uid
  /// beside the query. Later versions have `group`, and a `datasource` inside.
  const Node *convertQuery(const Node *saved) {
    const Node *query = find(saved, {"query"});
    const Node *type = find(query, {"kind"});
    if (textOf(type) == "DataQuery")
      type = query->find("group");
    const Node *uid = find(query, {"datasource", "name"});
    return mapping(
        {{"refId", find(saved, {"refId"})},
         {"hide", find(saved, {"hidden"})},
         {"datasource",
          mapping({{"type", type},
                   {"uid", uid ? uid : find(saved, {"datasource", "uid"})}})}},
        find(query, {"spec"}));
  }

  const Node *convertPanel(const Node &element) {
    const Node *saved = element.find("spec");
    const Node *data = find(saved, {"data", "spec"});
    std::vector<const Node *> targets;
    for (const Node *query : itemsOf(find(data, {"queries"})))
      targets.push_back(convertQuery(query->find("spec")));
    return mapping({{"title", find(saved, {"title"})},
                    {"id", find(saved, {"id"})},
                    {"libraryPanel", find(saved, {"libraryPanel"})},
                    {"targets", data ? list(targets) : nullptr}},
                   find(data, {"queryOptions"}));
  }

  /// A layout holds rows, tabs or items, and a row or a tab holds a layout.
  /// `columns` is how many share the width, where an item has none of its own.
  void addLayout(const Node *part, std::vector<const Node *> &shown,
                 unsigned columns = 3) {
    const Node *saved = find(part, {"spec"});
    if (!saved)
      return;
    const Node *repeat = find(saved, {"repeat", "value"});
    if (const Node *panel =
            panels.lookup(textOf(find(saved, {"element", "name"})))) {
      const Node *width = saved->find("width");
      return shown.push_back(mapping(
          {{"repeat", repeat},
           {"gridPos",
            mapping({{"w", width ? width : scalar(Twine(24 / columns))}})}},
          panel));
    }
    if (unsigned most = 0;
        !textOf(saved->find("maxColumnCount")).getAsInteger(10, most) && most)
      columns = most;
    std::vector<const Node *> inner;
    addLayout(saved->find("layout"), inner);
    for (StringRef key : {"rows", "tabs", "items", "elements"})
      for (const Node *child : itemsOf(saved->find(key)))
        addLayout(child, inner, columns);
    shown.push_back(mapping({{"repeat", repeat}, {"panels", list(inner)}}));
  }

  const Node &spec;
  YamlFile &file;
  /// By the name of their element.
  StringMap<const Node *> panels;
};
} // namespace

const Node &toClassicDashboard(const Node &spec, YamlFile &file) {
  return Converter(spec, file).convert();
}

} // namespace asap::input
