// Expands the Go template in an alert's label, as Prometheus does.

#ifndef ASAP_TOOLS_RUNTIME_TEMPLATES_LABELTEMPLATE_H
#define ASAP_TOOLS_RUNTIME_TEMPLATES_LABELTEMPLATE_H

#include "tools/runtime/data/SampleSource.h"

#include <map>
#include <optional>
#include <tl/expected.hpp>

namespace asap::runtime {
namespace templates {
struct Part;
} // namespace templates

class LabelTemplate {
public:
  /// Absent if the server's are not known.
  using ExternalLabels = std::optional<std::map<std::string, std::string>>;

  explicit LabelTemplate(const std::string &text);

  static bool isConstant(std::string_view text) {
    return text.find("{{") == std::string_view::npos;
  }
  bool mayReadValue() const { return mentionsValue; }

  /// Fails, and never guesses, at what is not supported or fails in Prometheus.
  tl::expected<std::string, std::string>
  expand(const LabelSet &series, double value,
         const ExternalLabels &external) const;

private:
  tl::expected<std::shared_ptr<const std::vector<templates::Part>>, std::string>
      parts;
  bool mentionsValue;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_TEMPLATES_LABELTEMPLATE_H
