// The Go templates in an alert's labels, as far as they just insert a label of
// the series or its value.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_LABELTEMPLATE_H
#define ASAP_TOOLS_RUNTIME_REPLAY_LABELTEMPLATE_H

#include "tools/runtime/data/SampleSource.h"

namespace asap::runtime {

class LabelTemplate {
public:
  /// Text with any other action, such as `if` or a pipeline, is not supported,
  /// and expands to itself.
  explicit LabelTemplate(const std::string &text);

  bool isSupported() const { return supported; }
  bool isConstant() const { return supported && parts.size() == 1; }
  bool readsValue() const;
  std::string expand(const LabelSet &series, double value) const;

private:
  struct Part {
    enum class Kind { Text, Label, Value } kind;
    /// The text, or the label's name.
    std::string text;
  };

  /// Returns false if the action is not supported.
  bool addAction(const std::string &action);

  std::vector<Part> parts;
  bool supported = true;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_REPLAY_LABELTEMPLATE_H
