// Asks Z3 whether two selections are disjoint, or one contains the other.

#ifndef ASAP_DIALECTS_ASAP_COVERAGE_PROVER_H
#define ASAP_DIALECTS_ASAP_COVERAGE_PROVER_H

#include "dialects/asap/coverage/Selection.h"
#include <map>
#include <mutex>

namespace asap {

/// A row that disproves a claim, or might.
struct Witness {
  /// Each subject that the selections test, with a constant.
  llvm::SmallVector<std::pair<pre::ExprAttr, pre::ExprAttr>> values;
  /// In the ticks of `TimeWindow`, if either selection has a window.
  std::optional<int64_t> time;
  /// False if the row may not exist: Z3 gave up, or the row combines what is
  /// modelled separately (a hash and its columns, relative and absolute time).
  bool isCertain = false;
};

/// `a row with region = "us" at -45s is`, or `... may be`.
std::string toString(const Witness &witness);

/// Selections are over the columns of `rows`. Verdicts are cached.
class Prover {
public:
  Prover();
  ~Prover();

  /// The one that all users of `context` share.
  static Prover &of(mlir::MLIRContext *context);

  /// Nothing if `a` and `b` are proven disjoint.
  std::optional<Witness> findOverlap(pre::SchemaType rows, const Selection &a,
                                     const Selection &b) {
    return find(rows, a, b, /*isInSecond=*/true);
  }

  /// Nothing if every row of `inner` is proven to be in `outer`.
  std::optional<Witness> findOutside(pre::SchemaType rows,
                                     const Selection &outer,
                                     const Selection &inner) {
    return find(rows, inner, outer, /*isInSecond=*/false);
  }

  bool contains(pre::SchemaType rows, const Selection &outer,
                const Selection &inner) {
    return !findOutside(rows, outer, inner);
  }

  /// How many questions have reached Z3.
  size_t checks() const { return checkCount; }

private:
  class Solver;

  /// A row that is in `first`, and is or is not in `second`.
  std::optional<Witness> find(pre::SchemaType rows, const Selection &first,
                              const Selection &second, bool isInSecond);

  /// Verifiers may run on several threads.
  std::mutex mutex;
  /// Made on first use: most workloads never need one.
  std::unique_ptr<Solver> solver;
  std::map<std::vector<int64_t>, std::optional<Witness>> verdicts;
  size_t checkCount = 0;
};

} // namespace asap

#endif // ASAP_DIALECTS_ASAP_COVERAGE_PROVER_H
