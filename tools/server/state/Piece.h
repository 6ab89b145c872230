// A request as it runs: a tree of pieces, with nothing of MLIR left in it.

#ifndef ASAP_TOOLS_SERVER_STATE_PIECE_H
#define ASAP_TOOLS_SERVER_STATE_PIECE_H

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace asap::runtime {
struct Program;
} // namespace asap::runtime

namespace asap::server {

struct Piece;
using PiecePtr = std::shared_ptr<const Piece>;

/// The upstream computes it.
struct Asked {
  std::string text;
};

/// The steps of `source` are kept from one request to the next.
struct Kept {
  /// Says what `source` computes, so every request for that shares the steps.
  std::string key;
  PiecePtr source;
};

/// An operator that reads at other times than its own: an offset, or a subquery
/// at each multiple of `step` in the last `length`.
struct TimeChange {
  int64_t offset = 0, length = 0, step = 0;
};

/// The runtime computes it, from the samples of at most one feed.
struct Computed {
  struct Input {
    PiecePtr piece;
    /// From the program's result down to this input.
    std::vector<TimeChange> path;
  };

  std::shared_ptr<const runtime::Program> program;
  /// A place among the plan's feeds.
  std::optional<size_t> feed;
  /// What each `asap.input` stands for.
  std::vector<Input> inputs;
  /// Whether it is a `topk` or `bottomk` of its first input.
  bool picksRows = false;
};

struct Piece {
  std::variant<Asked, Kept, Computed> kind;
  /// The feeds that it and all beneath it read, ascending.
  std::vector<size_t> feeds;
  bool asksUpstream = false;
  /// How far before the evaluation time it reads, at most.
  int64_t reach = 0;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_PIECE_H
