// The items with the highest scores so far: a min-heap, indexed by hash.

#ifndef ASAP_PLUGINS_FAMILIES_COMMON_LEADERS_H
#define ASAP_PLUGINS_FAMILIES_COMMON_LEADERS_H

#include "plugins/families/common/Weights.h"
#include "plugins/sdk/Items.h"

namespace asap::common {

class Leaders {
public:
  struct Leader {
    uint64_t hash;
    double score;
    /// As sdk::encodeItem gives it, or empty if the family names no items.
    std::string item;
  };

  /// The size of `count` leaders, assuming short items.
  static double bytesFor(double count) {
    return count * 1.25 * (sizeof(Leader) + sizeof(Node) + sizeof(uint32_t)) +
           HashTable<uint32_t>::bytesFor(count);
  }

  size_t size() const { return leaders.size(); }
  const std::vector<Leader> &all() const { return leaders; }
  const Leader *find(uint64_t hash) const {
    const uint32_t *id = ids.find(hash);
    return id ? &leaders[*id] : nullptr;
  }
  /// The score to beat, which is 0 while there is room.
  double floor(size_t capacity) const {
    return size() < capacity ? 0 : heap[0].score;
  }

  /// Gives an item this score, in place of the least one if there is no room.
  /// `encode` is called only for an item that is new.
  template <typename Encode>
  void put(uint64_t hash, double score, size_t capacity, Encode encode) {
    uint32_t id;
    if (const uint32_t *known = ids.find(hash)) {
      id = *known;
      leaders[id].score = score;
    } else if (size() < capacity) {
      id = ids[hash] = size();
      leaders.push_back({hash, score, encode()});
      places.push_back(id);
      heap.emplace_back();
    } else {
      id = heap[0].id;
      ids.erase(leaders[id].hash);
      ids[hash] = id;
      leaders[id] = {hash, score, encode()};
    }
    settle(places[id], {score, id});
  }

  /// As above, but ignores a new item whose score would be the least.
  template <typename Encode>
  void offer(uint64_t hash, double score, size_t capacity, Encode encode) {
    if (size() < capacity || score > heap[0].score || ids.find(hash))
      put(hash, score, capacity, encode);
  }

  /// Keeps the best of both sets, by the scores that `scoreOf(hash)` gives.
  template <typename ScoreOf>
  void merge(const Leaders &other, size_t capacity, ScoreOf scoreOf) {
    Leaders best;
    auto consider = [&](const Leader &leader) {
      best.offer(leader.hash, scoreOf(leader.hash), capacity,
                 [&] { return leader.item; });
    };
    for (const Leader &leader : leaders)
      consider(leader);
    for (const Leader &leader : other.leaders)
      if (!find(leader.hash))
        consider(leader);
    *this = std::move(best);
  }

  /// Answers topk(k), best first. `group` leads the item of each row.
  template <typename ScoreOf>
  void addTop(double k, size_t capacity, const std::string &group,
              sdk::Output &out, ScoreOf scoreOf) const {
    if (!(std::floor(k) <= static_cast<double>(capacity)))
      throw std::runtime_error("k must be at most the " +
                               std::to_string(capacity) +
                               " items that it keeps");
    std::vector<std::pair<double, std::string_view>> ranked;
    ranked.reserve(size());
    for (const Leader &leader : leaders)
      ranked.emplace_back(-scoreOf(leader.hash), leader.item);
    size_t count = std::min(size(), static_cast<size_t>(std::max(k, 0.0)));
    std::partial_sort(ranked.begin(), ranked.begin() + count, ranked.end());
    for (auto [negated, item] : std::span(ranked).first(count))
      sdk::DecodedItem(group + std::string(item)).addTo(out, -negated);
  }

  size_t heapBytes() const {
    size_t bytes = leaders.capacity() * sizeof(Leader) +
                   heap.capacity() * sizeof(Node) +
                   places.capacity() * sizeof(uint32_t) + ids.heapBytes();
    for (const Leader &leader : leaders)
      if (leader.item.capacity() > std::string().capacity())
        bytes += leader.item.capacity();
    return bytes;
  }

  /// In the heap's order, which reading then rebuilds.
  void write(sdk::Writer &out) const {
    out.varint(size());
    for (Node node : heap) {
      out.word(leaders[node.id].hash);
      out.real(node.score);
      out.text(leaders[node.id].item);
    }
  }

  static Leaders read(sdk::Reader &in, size_t capacity) {
    Leaders result;
    size_t count = in.length(17);
    sdk::Reader::require(count <= capacity);
    while (result.size() < count) {
      uint64_t hash = in.word();
      sdk::Reader::require(hash != 0 && !result.find(hash));
      result.put(hash, readFinite(in), capacity,
                 [&] { return sdk::readItem(in); });
    }
    return result;
  }

private:
  struct Node {
    double score;
    uint32_t id;
  };

  /// Moves the hole at `place` up or down to where `node` belongs.
  void settle(size_t place, Node node) {
    auto fill = [&](size_t from) {
      heap[place] = heap[from];
      places[heap[place].id] = place;
      place = from;
    };
    while (place > 0 && node.score < heap[(place - 1) / 2].score)
      fill((place - 1) / 2);
    for (size_t child = 2 * place + 1; child < heap.size();
         child = 2 * place + 1) {
      if (child + 1 < heap.size())
        child += heap[child + 1].score < heap[child].score;
      if (heap[child].score >= node.score)
        break;
      fill(child);
    }
    heap[place] = node;
    places[node.id] = place;
  }

  std::vector<Leader> leaders;
  std::vector<Node> heap;
  /// Where each leader is in the heap.
  std::vector<uint32_t> places;
  HashTable<uint32_t> ids;
};

/// How many items to keep for a question about topk(k).
inline double leadersFor(const AsapQuestion &question) {
  return question.arguments ? std::max(1.0, std::floor(question.arguments[0]))
                            : 100;
}

/// Why keeping `capacity` items may not answer topk(k), or null.
inline const char *whyTooFewLeaders(const AsapQuestion &question,
                                    double capacity) {
  if (!question.arguments)
    return "k is not known";
  return leadersFor(question) <= capacity
             ? nullptr
             : "k is more than the items that it keeps";
}

} // namespace asap::common

#endif // ASAP_PLUGINS_FAMILIES_COMMON_LEADERS_H
