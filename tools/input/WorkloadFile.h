// Reads a workload file: queries with their targets, facts and the deployment.

#ifndef ASAP_TOOLS_INPUT_WORKLOADFILE_H
#define ASAP_TOOLS_INPUT_WORKLOADFILE_H

#include "tools/input/Builder.h"

namespace asap::input {

/// The keys at the top of a workload file.
llvm::ArrayRef<llvm::StringRef> getWorkloadKeys();

struct Include {
  /// As written.
  std::string path;
  Position position;
  Settings defaults;
};

std::vector<Include> readIncludes(const Field &document);

/// Reads everything but the includes.
void readWorkloadFile(const Field &document, const Settings &defaults,
                      Builder &builder);

/// The language of rule files.
Parsed<Language> parseRuleLanguage(llvm::StringRef text);
Parsed<std::string> parsePrometheusVersion(llvm::StringRef text);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_WORKLOADFILE_H
