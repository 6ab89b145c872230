#include "tools/input/NamedFile.h"

#include "tools/input/Limits.h"
#include "tools/support/InputFiles.h"

#include <filesystem>

namespace asap::input {

std::unique_ptr<YamlFile> readNamedFile(const std::string &path,
                                        const Position &namedAt,
                                        llvm::StringRef what,
                                        Messages &messages) {
  auto fail = [&](const Position &at, const llvm::Twine &why) {
    messages.error(at, why);
    return nullptr;
  };
  std::string onDisk = path == "-" ? "./-" : path;
  protectInput(onDisk);
  Parsed<std::string> text = readFile(onDisk, maxTextBytes);
  if (!text)
    return fail(namedAt, "cannot read '" + path + "': " + text.error());
  auto file = parseYaml(path, *text);
  if (!file)
    return fail(file.error().position, file.error().text);

  // A `---` at the end opens a document with nothing in it.
  std::vector<const Node *> &documents = (*file)->documents;
  std::erase_if(documents, [](const Node *document) {
    return document->kind == Node::Kind::Null;
  });
  if (documents.empty())
    return fail({path}, "expected " + what + ", but the file is empty");
  if (documents.size() > 1)
    return fail(documents[1]->getPosition(), what + " is one YAML document");
  Field version = Field(documents[0], what.str(), messages)["version"];
  if (version && !version.get(parseVersion))
    return nullptr;
  return std::move(*file);
}

std::unique_ptr<YamlFile> readNamedFile(const Field &name, llvm::StringRef what,
                                        Messages &messages) {
  std::optional<std::string> given = name.get(parseText);
  if (!given)
    return nullptr;
  Position at = name.getPosition();
  return readNamedFile(std::filesystem::path(at.file).parent_path() / *given,
                       at, what, messages);
}

} // namespace asap::input
