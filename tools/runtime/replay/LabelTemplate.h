// Expands the Go templates in an alert's labels. It supports inserting a label
// or the value, and `if` on a comparison of those.

#ifndef ASAP_TOOLS_RUNTIME_REPLAY_LABELTEMPLATE_H
#define ASAP_TOOLS_RUNTIME_REPLAY_LABELTEMPLATE_H

#include "tools/runtime/data/SampleSource.h"

#include <optional>

namespace asap::runtime {

class LabelTemplate {
public:
  /// Text with any other action, such as a pipeline, is not supported, and
  /// expands to itself.
  explicit LabelTemplate(const std::string &text);

  bool isSupported() const { return supported; }
  bool isConstant() const { return supported && parts.size() == 1; }
  bool readsValue() const;
  std::string expand(const LabelSet &series, double value) const;

private:
  struct Operand {
    enum class Kind { Text, Label, Number, Value };
    Kind kind = Kind::Text;
    /// The text, or the label's name.
    std::string text;
    double number = 0;

    bool isNumber() const { return kind >= Kind::Number; }
  };
  /// `Insert` takes `left`. A condition compares the two operands.
  struct Part {
    enum class Kind { Insert, If, ElseIf, End };
    Kind kind;
    Operand left, right;
    std::string comparison = "eq";
  };

  // Each gives nothing for what is not supported.
  static std::optional<Operand> parseOperand(const std::string &text);
  static std::optional<Part> parseCondition(Part::Kind kind,
                                            const std::string &text);
  static std::optional<Part> parseAction(const std::string &text);

  std::vector<Part> parts;
  bool supported = true;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_REPLAY_LABELTEMPLATE_H
