// Gives an operator the series of one scan, from the evaluator's snapshot.

#ifndef ASAP_TOOLS_RUNTIME_EXEC_SCANREADER_H
#define ASAP_TOOLS_RUNTIME_EXEC_SCANREADER_H

#include "tools/runtime/exec/Node.h"

namespace asap::runtime {

class ScanReader {
public:
  ScanReader(Context &context, ScanPtr spec)
      : context(context), spec(std::move(spec)),
        passes(context.labels, this->spec->test) {}

  /// Call one of these first in each evaluation. They throw `NotCovered` unless
  /// the snapshot has all of `span`: in any form, or as raw samples.
  void open(Span span);
  void openRaw(Span span) {
    open(span);
    requireRaw(span);
  }
  void requireRaw(Span span) const;

  /// Rows are the live series, sorted by labels.
  size_t size() const { return slots.size(); }
  const LabelColumn &labels() const { return column; }
  SeriesSlot slotOf(size_t row) const { return slots[row]; }
  SeriesView operator[](size_t row) const {
    return context.snapshot[slots[row]];
  }
  /// Call with each row in turn, before finding its window from `start`. It has
  /// the next rows' samples fetched meanwhile.
  void lookAhead(size_t row, int64_t start) const;
  /// Changes whenever the rows or their label ids do.
  uint64_t version() const { return changes; }

private:
  void findSources();
  void listRows(const Scan &scan);

  Context &context;
  ScanPtr spec;
  LabelMemo<uint8_t> passes;

  /// The stored scans that include this one, narrowest first.
  std::vector<size_t> sources;
  uint64_t storesVersion = 0, scanVersion = 0, generation = 0, changes = 0;
  int64_t rawAfter = never;
  std::vector<SeriesSlot> slots;
  LabelColumn column;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_EXEC_SCANREADER_H
