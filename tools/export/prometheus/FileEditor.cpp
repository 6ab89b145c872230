#include "tools/export/prometheus/FileEditor.h"

using namespace mlir;

namespace asap::prometheus {

using input::Node, input::YamlFile;

FileEditor::Change &FileEditor::changeAt(Place place) {
  owners[place.file].insert(place.owner);
  if (place.file->wrapper)
    embedded[place.file->wrapper->file].insert(place.file);
  return changes[place.owner];
}

void FileEditor::replace(Place place, std::string expr) {
  changeAt(place).expr = std::move(expr);
}

void FileEditor::insertBefore(Place rule, std::string name, std::string expr) {
  changeAt(rule).before.emplace_back(std::move(name), std::move(expr));
}

void FileEditor::remove(Place rule) { changeAt(rule).isRemoved = true; }

static bool holds(const Node *scalar, StringRef text) {
  return scalar && StringRef(scalar->text).trim() == text.trim();
}

bool FileEditor::agrees(const Node &old, const Node &edited) const {
  if (auto text = texts.find(&old); text != texts.end())
    return holds(&edited, text->second);
  ArrayRef<const Node *> items = edited.items;
  for (const Node *item : old.items) {
    Change change = changes.lookup(item);
    for (const auto &[name, expr] : change.before) {
      if (items.empty() || !holds(items[0]->find("record"), name) ||
          !holds(items[0]->find("expr"), expr))
        return false;
      items = items.drop_front();
    }
    if (change.isRemoved)
      continue;
    if (items.empty() || !agrees(*item, *items[0]))
      return false;
    items = items.drop_front();
  }
  return old.kind == edited.kind && old.text == edited.text && items.empty() &&
         llvm::equal(
             old.entries, edited.entries, [&](Node::Entry a, Node::Entry b) {
               return a.key->text == b.key->text && agrees(*a.value, *b.value);
             });
}

FailureOr<std::string> FileEditor::textOf(const YamlFile &file,
                                          MLIRContext *context) {
  YamlEditor editor(file);
  std::vector<Edit> edits;
  auto replaceScalar = [&](const Node &mapping, const Node &scalar,
                           const std::string &text) {
    edits.push_back(*editor.replace(mapping, scalar, text));
    texts[&scalar] = text;
  };
  for (const Node *owner : owners.lookup(&file)) {
    const Change &change = changes.at(owner);
    for (const auto &[name, expr] : change.before)
      edits.push_back(*editor.insertBefore(*owner, name, expr));
    if (change.expr)
      replaceScalar(*owner, *owner->find("expr"), *change.expr);
  }
  for (const Node *groups : file.groupLists)
    for (const Node *group : groups->items)
      llvm::append_range(edits,
                         editor.removeRules(*group, [&](const Node *rule) {
                           return changes.lookup(rule).isRemoved;
                         }));
  for (const YamlFile *inner : embedded.lookup(&file)) {
    FailureOr<std::string> text = textOf(*inner, context);
    if (failed(text))
      return failure();
    replaceScalar(*inner->wrapper->mapping, *inner->wrapper->scalar, *text);
  }
  if (!owners.contains(&file) && !embedded.contains(&file))
    return file.text;

  // YAML has too many spellings to trust an edit unread.
  std::string text = applyEdits(file.text, edits);
  auto edited = input::parseYaml(file.path, text);
  if (edited &&
      llvm::equal(file.documents, (*edited)->documents,
                  [&](const Node *a, const Node *b) { return agrees(*a, *b); }))
    return text;
  return emitError(FileLineColLoc::get(context, file.path, 1, 1),
                   "cannot edit this file in place; save it in plain block "
                   "style, and export again");
}

} // namespace asap::prometheus
