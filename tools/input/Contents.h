// Works out what kind of input a file is, and parses it into documents or
// statements. No query is parsed yet.

#ifndef ASAP_TOOLS_INPUT_CONTENTS_H
#define ASAP_TOOLS_INPUT_CONTENTS_H

#include "tools/input/Field.h"
#include "tools/input/SqlFile.h"

namespace asap::input {

class QueryLogs;

struct Document {
  enum class Kind {
    Workload,
    /// The root of these two is a list of groups.
    Rules,
    VictoriaRules,
    RulesReply,
    ServerConfig,
    Dashboard,
    GrafanaAlerts
  };
  Kind kind;
  Field root;
  /// Whether a manifest holds it as text.
  bool isEmbedded;
};

struct Contents {
  std::optional<IRFile> ir;
  SqlFile sql;
  /// The file itself, and then any that it holds as text.
  std::vector<std::unique_ptr<YamlFile>> files;
  std::vector<Document> documents;
  /// Whether it may be what an earlier command wrote, such as a plan in JSON.
  bool mayBeOutput = false;
};

/// Whether a file that is found in a folder is worth opening.
bool hasInputExtension(llvm::StringRef path);

/// Reads `path`, or standard input for `-`. A file of a kind that cannot be
/// planned is an error if it `isNamed`, and is otherwise skipped with a
/// warning. A query log goes into `logs`, and has no contents.
Contents readContents(llvm::StringRef path, bool isNamed, QueryLogs &logs,
                      Messages &messages);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_CONTENTS_H
