// An instant vector at each step of a range: what the pieces of a query pass to
// each other.

#ifndef ASAP_TOOLS_SERVER_STATE_FRAMES_H
#define ASAP_TOOLS_SERVER_STATE_FRAMES_H

#include "tools/runtime/storage/Labels.h"
#include "tools/upstream/Reply.h"

#include <optional>
#include <unordered_map>

namespace asap::server {

/// The times `start`, `start + step`, and so on.
struct Steps {
  int64_t start, step;
  size_t count;

  static Steps single(int64_t time) { return {time, 1, 1}; }
  int64_t operator[](size_t index) const {
    return start + int64_t(index) * step;
  }
  int64_t last() const { return (*this)[count - 1]; }
  Steps slice(size_t from, size_t to) const {
    return {(*this)[from], step, to - from};
  }
  std::optional<size_t> find(int64_t time) const;
};

struct Frame {
  /// Places in `Frames::series`.
  std::vector<uint32_t> series;
  std::vector<double> values;
};

using SharedLabels = std::shared_ptr<const LabelSet>;

struct Frames {
  /// Each is distinct. Some may be in no frame.
  std::vector<SharedLabels> series;
  std::vector<std::shared_ptr<const Frame>> frames;

  /// Nothing if it has a histogram, or a sample that is at none of the steps.
  static std::optional<Frames> of(upstream::Reply reply, Steps steps);
  /// A matrix has its series sorted by labels.
  upstream::Reply toReply(Steps steps, upstream::ResultType type) const;
};

/// Gives each distinct label set a place in a list.
class SeriesList {
public:
  std::optional<uint32_t> find(const LabelSet &labels) const;
  /// `labels` must be new.
  uint32_t add(const SharedLabels &labels);
  const std::vector<SharedLabels> &all() const { return list; }
  size_t bytes() const { return heldBytes; }

private:
  std::vector<SharedLabels> list;
  std::unordered_map<const LabelSet *, uint32_t, runtime::ByLabels,
                     runtime::ByLabels>
      places;
  size_t heldBytes = 0;
};

/// How far two values may differ. The default allows for the order of a sum.
struct Tolerance {
  double relative = 1e-9, absolute = 1e-12;
  bool allows(double ours, double theirs) const;
};

/// The first difference between two replies, in words, whatever their order.
std::optional<std::string> findDifference(const upstream::Reply &ours,
                                          const upstream::Reply &theirs,
                                          Tolerance tolerance = {});

} // namespace asap::server

#endif // ASAP_TOOLS_SERVER_STATE_FRAMES_H
