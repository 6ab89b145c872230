#include "tools/runtime/exec/Ranking.h"

#include "dialects/support/Number.h"
#include "tools/runtime/exec/Aggregates.h"
#include "tools/runtime/math/EvaluationError.h"
#include <cmath>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>
#include <numeric>

namespace asap::runtime {

std::weak_ordering compareValues(double a, double b, bool descending) {
  if (std::isnan(a) || std::isnan(b))
    return std::isnan(a) <=> std::isnan(b);
  if (a == b)
    return std::weak_ordering::equivalent;
  return (a < b) != descending ? std::weak_ordering::less
                               : std::weak_ordering::greater;
}

bool ranksBefore(const Vector &rows, uint32_t a, uint32_t b, Pick pick,
                 const LabelTable &table) {
  std::weak_ordering found = pick == Pick::First
                                 ? std::weak_ordering::equivalent
                                 : compareValues(rows.values[a], rows.values[b],
                                                 pick == Pick::Greatest);
  return std::is_eq(found) ? table[rows.labels[a]] < table[rows.labels[b]]
                           : std::is_lt(found);
}

namespace {

/// Takes the leading run of digits, or of anything else, off `text`.
llvm::StringRef takeRun(llvm::StringRef &text) {
  bool digits = llvm::isDigit(text.front());
  llvm::StringRef run =
      text.take_while([&](char c) { return llvm::isDigit(c) == digits; });
  text = text.drop_front(run.size());
  return run;
}

/// Runs of digits compare as numbers, so that `cpu2` comes before `cpu10`.
std::weak_ordering compareNaturally(llvm::StringRef a, llvm::StringRef b) {
  while (!a.empty() && !b.empty()) {
    llvm::StringRef x = takeRun(a), y = takeRun(b);
    if (llvm::isDigit(x.front()) && llvm::isDigit(y.front())) {
      x = x.ltrim('0');
      y = y.ltrim('0');
      if (x.size() != y.size())
        return x.size() <=> y.size();
    }
    if (int order = x.compare(y))
      return order <=> 0;
  }
  return a.size() <=> b.size();
}

/// Where a series lies from 0 to 1. It hashes the same bytes as Prometheus, so
/// that both pick the same series.
double positionOf(const LabelSet &labels) {
  std::string bytes;
  auto append = [&](const std::string &text) {
    bytes += char(std::min<size_t>(text.size(), 255));
    for (int shift = 0; text.size() >= 255 && shift < 24; shift += 8)
      bytes += char(text.size() >> shift);
    bytes += text;
  };
  for (const auto &[name, value] : labels) {
    append(name);
    append(value);
  }
  return double(llvm::xxHash64(bytes)) / 0x1p64;
}

} // namespace

Compute<Vector> sortRows(Context &context, VectorNode &input,
                         std::vector<SortKey> keys) {
  return [&context, &input, keys = std::move(keys)](const Moment &at) {
    Shared<Vector> rows = input.at(at);
    if (std::ranges::any_of(keys,
                            [](const SortKey &key) { return !key.label; }))
      rows = floatsOf(rows);
    auto labelsOf = [&](size_t row) -> const LabelSet & {
      return context.labels[rows->labels[row]];
    };
    std::vector<size_t> order(rows->size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](size_t a, size_t b) {
      bool descending = false;
      for (const SortKey &key : keys) {
        descending = key.descending;
        std::weak_ordering found =
            key.label
                ? compareNaturally(
                      labelValue(labelsOf(descending ? b : a), *key.label),
                      labelValue(labelsOf(descending ? a : b), *key.label))
                : compareValues(rows->values[a], rows->values[b], descending);
        if (std::is_neq(found))
          return std::is_lt(found);
      }
      return descending ? labelsOf(b) < labelsOf(a) : labelsOf(a) < labelsOf(b);
    });
    Vector result;
    for (size_t row : order)
      result.addRow(*rows, row);
    return share(std::move(result));
  };
}

Compute<Vector> pickRows(Context &context, VectorNode &input,
                         const Grouping &grouping, Pick pick, Formula k,
                         bool sorts) {
  return [&context, &input, pick, sorts, k = std::move(k),
          toGroups = mapToGroups(context, grouping)](const Moment &at) mutable {
    double wanted = evaluateOnce(k, at);
    Shared<Vector> rows =
        pick == Pick::First ? input.at(at) : floatsOf(input.at(at));
    if (!(wanted < 0x1p63))
      throw EvaluationError("the number of series to pick is " +
                            formatNumber(wanted) +
                            ", which is no 64-bit integer");
    Groups groups(context.labels, toGroups(rows->labels));
    std::vector<std::vector<uint32_t>> members(groups.labels.size());
    for (uint32_t row = 0; row < rows->size(); ++row)
      members[groups.ofRow[row]].push_back(row);
    auto before = [&](uint32_t a, uint32_t b) {
      return ranksBefore(*rows, a, b, pick, context.labels);
    };
    Vector result;
    for (std::vector<uint32_t> &group : members) {
      auto count = size_t(std::clamp(wanted, 0.0, double(group.size())));
      if (sorts)
        std::ranges::sort(group, before);
      else
        std::ranges::partial_sort(group, group.begin() + count, before);
      for (size_t i = 0; i < count; ++i)
        result.addRow(*rows, group[i]);
    }
    return share(std::move(result));
  };
}

Compute<Vector> sampleRows(Context &context, VectorNode &input, Formula ratio) {
  return [&input, ratio = std::move(ratio),
          toPositions = LabelMemo<double>(context.labels, positionOf)](
             const Moment &at) mutable {
    double wanted = evaluateOnce(ratio, at);
    Shared<Vector> rows = input.at(at);
    if (std::isnan(wanted))
      throw EvaluationError("the ratio of series to pick is NaN");
    const std::vector<double> &positions = toPositions(rows->labels);
    Vector result;
    // A negative ratio picks from the other end, and so the complement.
    for (size_t row = 0; row < rows->size(); ++row)
      if (wanted >= 0 ? positions[row] < wanted : positions[row] >= 1 + wanted)
        result.addRow(*rows, row);
    return share(std::move(result));
  };
}

} // namespace asap::runtime
