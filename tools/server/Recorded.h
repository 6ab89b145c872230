// The page `/recorded`: the present results of the rules that the server has
// taken over, in the form in which Prometheus scrapes them.

#ifndef ASAP_TOOLS_SERVER_RECORDED_H
#define ASAP_TOOLS_SERVER_RECORDED_H

#include "tools/upstream/Reply.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace asap::server {

/// Starts the name of each group that `asap export` moves to the server. The
/// rules of any other group still run in Prometheus.
inline constexpr llvm::StringLiteral takenOverPrefix = "asap:";

struct RecordedRule {
  std::string group, metric, text;
  /// An empty value removes that label from the result.
  LabelSet labels;
};

/// Evaluates an instant query, at the present if there is no time.
using Evaluate = llvm::function_ref<tl::expected<upstream::Reply, std::string>(
    const std::string &text, std::optional<int64_t> time)>;

/// The results of all the rules at one time, or why one of them has none.
tl::expected<std::string, std::string>
writeRecorded(llvm::ArrayRef<const RecordedRule *> rules, Evaluate evaluate);

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_RECORDED_H
