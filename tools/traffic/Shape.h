// A PromQL query without the values of its label matchers. Queries of one shape
// are one query with parameters.

#ifndef ASAP_TOOLS_TRAFFIC_SHAPE_H
#define ASAP_TOOLS_TRAFFIC_SHAPE_H

#include <optional>
#include <string>
#include <vector>

namespace asap::traffic {

struct Shape {
  /// The value of one matcher. A metric's name is never one.
  struct Slot {
    std::string label;
    /// Its bytes in the query, between the quotes.
    size_t begin, size;

    std::string_view in(std::string_view query) const {
      return query.substr(begin, size);
    }
  };

  /// Nothing if `query` cannot be split into tokens.
  static std::optional<Shape> of(std::string_view query);

  /// The tokens, but for the slots. Spaces and comments do not count.
  std::string key;
  std::vector<Slot> slots;
  /// The first word that may name a metric, or empty.
  std::string metric;
};

} // namespace asap::traffic

#endif // ASAP_TOOLS_TRAFFIC_SHAPE_H
