#include "tools/runtime/replay/LabelTemplate.h"

#include "tools/runtime/math/Number.h"
#include "tools/runtime/store/Labels.h"

#include <algorithm>
#include <re2/re2.h>

namespace asap::runtime {

LabelTemplate::LabelTemplate(const std::string &text) {
  // `{{- ` and ` -}}` also take the blanks beside them.
  static const RE2 nextAction(
      R"((?s)(.*?)(?:\s*\{\{-\s|\{\{)\s*(.*?)\s*(?:\s-\}\}\s*|\}\}))");
  re2::StringPiece rest(text);
  for (std::string before, action;
       supported && RE2::Consume(&rest, nextAction, &before, &action);) {
    parts.push_back({Part::Kind::Text, before});
    supported = addAction(action);
  }
  if (supported)
    parts.push_back({Part::Kind::Text, std::string(rest)});
  else
    parts = {{Part::Kind::Text, text}};
}

bool LabelTemplate::addAction(const std::string &action) {
  static const RE2 field(R"((?:\$labels|\.Labels)\.(\w+))"),
      index(R"re(index\s+(?:\$labels|\.Labels)\s+"([^"\\]*)")re");
  std::string name;
  if (action == "$value" || action == ".Value")
    parts.push_back({Part::Kind::Value});
  else if (RE2::FullMatch(action, field, &name) ||
           RE2::FullMatch(action, index, &name))
    parts.push_back({Part::Kind::Label, name});
  else
    return false;
  return true;
}

bool LabelTemplate::readsValue() const {
  return std::ranges::count(parts, Part::Kind::Value, &Part::kind) > 0;
}

std::string LabelTemplate::expand(const LabelSet &series, double value) const {
  std::string text;
  for (const Part &part : parts)
    if (part.kind == Part::Kind::Text)
      text += part.text;
    else if (part.kind == Part::Kind::Label)
      text += labelValue(series, part.text);
    else
      text += formatAsGo(value);
  return text;
}

} // namespace asap::runtime
