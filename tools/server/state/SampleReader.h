// Reads the raw samples of one selector from the upstream, in replies that stay
// under its limit on samples and ours on memory.

#ifndef ASAP_TOOLS_SERVER_STATE_SAMPLEREADER_H
#define ASAP_TOOLS_SERVER_STATE_SAMPLEREADER_H

#include "tools/runtime/storage/TimeSet.h"
#include "tools/server/state/Survey.h"

#include <map>

namespace asap::server {

using runtime::Span;

struct Selector {
  std::string metric;
  /// As PromQL.
  std::vector<std::string> matchers;

  std::string spell() const;
  /// It selects `series`, and any that only has further labels.
  static Selector of(const LabelSet &series);
};

/// A range selector for exactly `span`, when it is evaluated at the span's end.
std::string spellWindow(const Selector &selector, Span span,
                        const Setup &setup);

/// One thread at a time may use it.
class SampleReader {
public:
  SampleReader(Link &link, Setup setup, Selector selector, SelectorSize size);

  /// How much time one call of `read` should cover.
  int64_t pageLength() const;
  int64_t interval() const { return int64_t(size.interval); }

  /// Gives `take` each series that has samples in `span` once, with all of
  /// them. After a failure of the kind `TooLarge`, the next call asks for less.
  using Consumer =
      std::function<Fetched<void>(std::vector<upstream::Series> &)>;
  Fetched<void> read(Span span, const Consumer &take);
  /// Whether asking for less cannot help any more.
  bool isStuck() const { return replySamples < 64; }

private:
  /// Selectors that share out the series: about `count`, or as many as can be.
  Fetched<std::vector<Selector>> split(size_t count, Span span);

  Link &link;
  const Setup setup;
  const Selector selector;
  SelectorSize size;
  /// The samples that one reply should hold.
  double replySamples;
  /// By the count that was asked for.
  std::map<size_t, std::vector<Selector>> splits;
};

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_SAMPLEREADER_H
