// Reads files, folders and query texts into one workload.

#ifndef ASAP_TOOLS_INPUT_READER_H
#define ASAP_TOOLS_INPUT_READER_H

#include "tools/input/Workload.h"
#include "tools/input/Yaml.h"

#include <functional>
#include <tl/expected.hpp>

namespace asap::input {

/// A file of rows, which gives a table its columns if no input declares them.
struct TableFile {
  std::string name, path;
  /// Reports its own failure.
  std::function<std::optional<sql::Table>()> inferSchema;
};

struct Inputs {
  /// Files, folders, or `-` for standard input.
  std::vector<std::string> paths;
  /// Queries given as text, which follow those of the files.
  std::vector<std::pair<Language, std::string>> texts;
  /// The settings of a query that neither it nor its include states.
  Settings defaults;
  std::vector<TableFile> tableFiles;
  /// The values that are given for each dashboard variable.
  std::map<std::string, std::vector<std::string>, std::less<>> variables;

  /// Takes `NAME=VALUE`.
  tl::expected<void, std::string> addVariable(llvm::StringRef binding);
};

struct ReadResult {
  /// Absent if there is an error among the messages.
  std::optional<Workload> workload;
  /// A warning means that an input with queries in it was skipped.
  std::vector<Message> messages;
  /// The YAML and JSON files that the workload came from.
  std::vector<std::unique_ptr<YamlFile>> files;
};

ReadResult readWorkload(const Inputs &inputs);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_READER_H
