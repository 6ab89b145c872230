// Works out what kind of input a file is, and parses it into documents or
// statements. No query is parsed yet.

#ifndef ASAP_TOOLS_INPUT_CONTENTS_H
#define ASAP_TOOLS_INPUT_CONTENTS_H

#include "tools/input/Field.h"
#include "tools/input/SqlFile.h"

namespace asap::input {

struct Document {
  enum class Kind { Workload, Rules, VictoriaRules, Dashboard };
  Kind kind;
  Field root;
};

struct Contents {
  std::optional<IRFile> ir;
  SqlFile sql;
  std::unique_ptr<YamlFile> yaml;
  std::vector<Document> documents;
};

/// Whether a file that is found in a folder is worth opening.
bool hasInputExtension(llvm::StringRef path);

/// Reads `path`, or standard input for `-`. A file of a kind that cannot be
/// planned is an error if it `isNamed`, and is otherwise skipped with a
/// warning.
Contents readContents(llvm::StringRef path, bool isNamed, Messages &messages);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_CONTENTS_H
