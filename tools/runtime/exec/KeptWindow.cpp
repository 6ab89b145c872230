#include "tools/runtime/exec/KeptWindow.h"

#include "tools/runtime/exec/ScanReader.h"
#include "tools/runtime/storage/StateKeys.h"

namespace asap::runtime {
namespace {

class KeptWindow {
public:
  KeptWindow(Context &context, const ScanWindow &window,
             std::shared_ptr<Kernel> kernel)
      : context(context), window(window), kernel(std::move(kernel)),
        series(context, window.scan) {}

  Shared<States> operator()(const Moment &at);

private:
  /// What one state has taken in.
  struct Held {
    uint64_t serial;
    size_t samples;
  };

  /// A copy of the last states, with a row for each series that there is now.
  std::shared_ptr<States> copyInNewOrder(const States *before);
  void slide(StateArray &states, StateArray &leaving, size_t row, Span from,
             Span to);
  void add(StateArray &states, size_t slot, const SeriesView &view,
           Positions part);

  Context &context;
  ScanWindow window;
  std::shared_ptr<Kernel> kernel;
  ScanReader series;

  std::shared_ptr<States> last;
  /// The times of its samples, and an entry for each of its rows.
  Span span{};
  std::vector<Held> held;
  uint64_t version = 0;
  size_t bytes = 0;
};

std::shared_ptr<States> KeptWindow::copyInNewOrder(const States *before) {
  llvm::DenseMap<uint64_t, size_t> rowOf;
  for (size_t row = 0; before && row < held.size(); ++row)
    rowOf[held[row].serial] = row;
  std::vector<Held> moved;
  std::vector<size_t> to, from;
  for (size_t row = 0; row < series.size(); ++row) {
    Held &entry = moved.emplace_back(Held{series[row].series.serial, 0});
    if (auto found = rowOf.find(entry.serial); found != rowOf.end()) {
      entry = held[found->second];
      to.push_back(row);
      from.push_back(found->second);
    }
  }
  held = std::move(moved);
  auto copy = std::make_shared<States>(
      States{0, 0, true, series.labels(), StateArray(kernel, series.size())});
  if (!to.empty())
    check(copy->states.merge(before->states, to, from));
  return copy;
}

void KeptWindow::add(StateArray &states, size_t slot, const SeriesView &view,
                     Positions part) {
  if (part.from >= part.to)
    return;
  Samples samples = view.read(part, context.room);
  context.statistics.samplesRead += part.size();
  AsapRun run{slot, samples.size(), samples.times.data(),
              samples.values.data()};
  check(states.update({&run, 1}));
}

void KeptWindow::slide(StateArray &states, StateArray &leaving, size_t row,
                       Span from, Span to) {
  SeriesView view = series[row];
  Positions was = view.find(from), is = view.find(to);
  size_t keptFrom = std::max(was.from, is.from),
         keptTo = std::min(was.to, is.to);
  bool isIntact = std::exchange(held[row].samples, is.size()) == was.size();
  // Taking out more samples than stay is slower than starting again.
  if (!isIntact || keptFrom >= keptTo || 2 * (keptTo - keptFrom) < was.size()) {
    states.reset(row);
    return add(states, row, view, is);
  }
  add(states, row, view, {is.from, keptFrom});
  add(states, row, view, {keptTo, is.to});
  if (keptTo - keptFrom == was.size())
    return;
  add(leaving, 0, view, {was.from, keptFrom});
  add(leaving, 0, view, {keptTo, was.to});
  size_t first = 0;
  check(states.subtract(leaving, {&row, 1}, {&first, 1}));
  leaving.reset(0);
}

Shared<States> KeptWindow::operator()(const Moment &at) {
  Span wanted = window.at(at.time);
  series.openRaw(wanted);
  // If a kernel fails, nothing is kept.
  std::shared_ptr<States> states = std::exchange(last, nullptr);
  // A reader may still hold the last result.
  if (std::exchange(version, series.version()) != series.version() || !states ||
      states.use_count() > 1)
    states = copyInNewOrder(states.get());
  StateArray leaving(kernel, 1);
  for (size_t row = 0; row < series.size(); ++row) {
    series.lookAhead(row, wanted.start);
    slide(states->states, leaving, row, span, wanted);
  }
  span = wanted;
  context.keptBytes -= std::exchange(bytes, states->states.bytes());
  context.keptBytes += bytes;
  states->start = wanted.end - window.length;
  states->end = wanted.end;
  return last = states;
}

} // namespace

Compute<States> keepWindow(Context &context, const ScanWindow &window,
                           std::shared_ptr<Kernel> kernel) {
  return KeptWindow(context, window, std::move(kernel));
}

} // namespace asap::runtime
