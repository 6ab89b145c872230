#include "tools/input/ServerConfig.h"

#include "dialects/pre/Duration.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <glob.h>

using namespace llvm;

namespace asap::input {

ServerConfig ServerConfig::alongside(const ServerConfig &other) const {
  ServerConfig both = *this;
  if (externalLabels != other.externalLabels)
    both.externalLabels.reset();
  return both;
}

bool isServerConfig(const Node &root) {
  // promtool's tests name rule files too, and Alertmanager has its own
  // `global`.
  const Node *global = root.find("global");
  return !root.find("tests") &&
         (root.find("rule_files") ||
          (global && (global->find("evaluation_interval") ||
                      root.find("scrape_configs"))));
}

ServerConfig readServerConfig(const Field &document) {
  Field global = document["global"];
  // To Prometheus an interval of 0 means the default.
  int64_t interval = global["evaluation_interval"].get(parseOffset).value_or(0);
  ServerConfig config = {interval != 0 ? interval : msPerMinute,
                         global["rule_query_offset"].get(parseOffset)};
  config.externalLabels.emplace();
  for (const auto &[name, value] : global["external_labels"].getEntries()) {
    // `${NAME}` comes from the server's environment.
    if (StringRef(value.getNode().text).contains('$')) {
      config.externalLabels.reset();
      break;
    }
    config.externalLabels->emplace(name, value.getNode().text);
  }
  return config;
}

std::vector<std::pair<std::string, Position>>
findRuleFiles(const Field &document, Messages &messages) {
  std::string folder;
  Position at = document.getPosition();
  for (char c : sys::path::parent_path(at.file))
    folder +=
        StringRef("*?[\\").contains(c) ? std::string{'\\', c} : std::string{c};
  std::vector<std::pair<std::string, Position>> found;
  for (const Field &entry : document["rule_files"].getItems("a rule file")) {
    std::optional<std::string> pattern = entry.get(parseText);
    if (!pattern)
      continue;
    std::string whole = folder.empty() || pattern->starts_with('/')
                            ? *pattern
                            : folder + "/" + *pattern;
    glob_t matches = {};
    // Go's `*` also matches a leading dot.
    if (glob(whole.c_str(), GLOB_PERIOD | GLOB_MARK, nullptr, &matches) != 0)
      messages.add(Severity::Warning, entry.getPosition(),
                   "skipped " + quote(*pattern) +
                       ", which matches no file here: give those rule files as "
                       "inputs");
    for (StringRef path : ArrayRef(matches.gl_pathv, matches.gl_pathc))
      if (!path.ends_with("/"))
        found.emplace_back(path, entry.getPosition());
    globfree(&matches);
  }
  return found;
}

void settleSubqueryStep(ArrayRef<ServerConfig> servers,
                        const Position &statedAt, Workload &workload) {
  Deployment &deployment = workload.deployment;
  if (deployment.subqueryStep)
    return;
  if (!all_equal(map_range(servers, std::mem_fn(&ServerConfig::interval)))) {
    Regex stepless(":[[:space:]]*]");
    for (Query &query : workload.queries)
      if (query.settings.language == Language::PromQL &&
          query.rejected.empty() && stepless.match(query.text))
        query.rejected = "a subquery has no step, and the servers' "
                         "'evaluation_interval's differ: plan each on its own";
  } else if (servers[0].interval != msPerMinute) {
    deployment.subqueryStep = servers[0].interval;
    deployment.position = deployment.position.value_or(statedAt);
  }
}

} // namespace asap::input
