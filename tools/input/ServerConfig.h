// Reads what a `prometheus.yml` says of its server's rules.

#ifndef ASAP_TOOLS_INPUT_SERVERCONFIG_H
#define ASAP_TOOLS_INPUT_SERVERCONFIG_H

#include "tools/input/Field.h"

namespace asap::input {

/// Each is absent if it is not known.
struct ServerConfig {
  std::optional<int64_t> interval, queryOffset;
  std::optional<std::map<std::string, std::string>> externalLabels;

  /// What holds on both servers. Their rules are planned for the first one's
  /// times.
  ServerConfig alongside(const ServerConfig &other) const;
};

bool isServerConfig(const Node &root);
ServerConfig readServerConfig(const Field &document);

/// The files that `rule_files` matches, each with the place of its pattern. A
/// pattern that matches none gets a warning.
std::vector<std::pair<std::string, Position>>
findRuleFiles(const Field &document, Messages &messages);

/// A subquery with no step takes its server's `evaluation_interval`. Unless the
/// workload states a step, this sets it, or rejects each such query if the
/// servers disagree.
void settleSubqueryStep(llvm::ArrayRef<ServerConfig> servers,
                        const Position &statedAt, Workload &workload);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_SERVERCONFIG_H
