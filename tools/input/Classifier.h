// Works out what each YAML or JSON document is, and takes off its wrappers.
// Classifier.cpp tells plain documents apart, and Manifests.cpp opens those of
// Kubernetes.

#ifndef ASAP_TOOLS_INPUT_CLASSIFIER_H
#define ASAP_TOOLS_INPUT_CLASSIFIER_H

#include "tools/input/Contents.h"
#include "tools/input/UniqueNames.h"

namespace asap::input {

class Classifier {
public:
  /// What cannot be planned is an error if the file `isNamed`, and is otherwise
  /// skipped.
  Classifier(bool isNamed, Contents &contents, Messages &messages)
      : isNamed(isNamed), contents(contents), messages(messages) {}

  /// Adds the file's documents to the contents, and the file if it has any.
  void read(const std::string &name, llvm::StringRef text);

private:
  // Classifier.cpp
  void classify(const Node &root);
  /// Returns whether `root` has a shape that no other tool's file has.
  bool addIfDistinctive(const Node &root);
  void classifyFound(const Node &root);
  void add(Document::Kind kind, const Field &root);
  void addRules(const Node &root, bool isInManifest = false,
                Document::Kind kind = Document::Kind::Rules);
  void addWorkload(const Node &root);
  static bool isDashboard(const Node &root);
  void addDashboard(const Node &root);

  void refuse(const Position &at, const llvm::Twine &why);
  void refuseHelm(const Position &at);
  void skip(const Position &at, const llvm::Twine &what);
  /// With a warning, which `--strict` fails on, if `root` holds queries.
  void skipObject(const Node &root, const llvm::Twine &what);
  void noteOtherKeys(const Node &mapping, llvm::ArrayRef<llvm::StringRef> keys);

  // Manifests.cpp
  void classifyManifest(const Node &root, llvm::StringRef kind);
  void openConfigMap(const Node &manifest);
  void openGrafanaDashboard(const Node &manifest);
  /// Reads `scalar`, a value in `mapping`, as the file `name`.
  void openEmbedded(const Node &manifest, const Node &mapping,
                    const Node &scalar, const std::string &name);

  bool isNamed;
  Contents &contents;
  Messages &messages;
  /// The file that is being read, and what holds it if it is embedded.
  YamlFile *file = nullptr;
  std::optional<YamlFile::Wrapper> wrapper;
  UniqueNames embeddedPaths;
};

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_CLASSIFIER_H
