#include "tools/export/prometheus/YamlText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"

#include <map>

using namespace llvm;

namespace asap::prometheus {

using input::Node;

/// `text` with `indent` spaces before each line but the first and empty ones.
static std::string indentRest(StringRef text, size_t indent) {
  std::string result;
  for (char c : text) {
    if (c != '\n' && result.ends_with('\n'))
      result.append(indent, ' ');
    result += c;
  }
  return result;
}

static bool isPrintable(StringRef text) {
  return sys::unicode::columnWidthUTF8(text) >= 0;
}

/// Whether it reads back as itself, and as a string, outside brackets.
static bool canBePlain(StringRef text) {
  return !text.empty() && (isAlpha(text[0]) || text[0] == '(') &&
         text.find_first_of("(:_-./") != StringRef::npos && isPrintable(text) &&
         !text.contains(": ") && !text.contains(" #") && !text.ends_with(":") &&
         !text.ends_with(" ");
}

static std::string singleQuoted(StringRef text) {
  return isPrintable(text) ? "'" + replaceAll(text, "'", "''") + "'"
                           : quoteJson(text);
}

std::string spellYaml(StringRef text, size_t indent) {
  if (canBePlain(text))
    return text.str();
  if (text.contains('\n') && text == text.trim() &&
      all_of(split(text, '\n'), isPrintable))
    return indentRest("|-\n" + text.str(), indent + 2);
  return singleQuoted(text);
}

std::string spellRule(StringRef name, StringRef expr, size_t indent) {
  std::string margin(indent, ' ');
  return margin + "- record: " + spellYaml(name) + "\n" + margin +
         "  expr: " + spellYaml(expr, indent + 2) + "\n";
}

std::string applyEdits(StringRef text, ArrayRef<Edit> edits) {
  std::multimap<size_t, const Edit *> inOrder;
  for (const Edit &edit : edits)
    inOrder.emplace(edit.begin, &edit);
  std::string result;
  size_t copied = 0;
  for (const Edit *edit : make_second_range(inOrder)) {
    result += text.slice(copied, edit->begin);
    result += edit->text;
    copied = edit->end;
  }
  return result + text.substr(copied).str();
}

YamlEditor::YamlEditor(const input::YamlFile &file)
    : text(file.text), hasCarriageReturns(text.contains("\r\n")) {
  // The parser's positions count UTF-8, so no place in UTF-16 is known.
  if (text.contains('\0'))
    return;
  lineStarts.push_back(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  for (auto [index, c] : enumerate(text))
    if (c == '\n')
      lineStarts.push_back(index + 1);
}

StringRef YamlEditor::from(const Node &node) const {
  return node.line > lineStarts.size()
             ? StringRef()
             : text.substr(lineStarts[node.line - 1] + node.column - 1);
}

Edit YamlEditor::edit(const char *begin, const char *end,
                      StringRef value) const {
  return {size_t(begin - text.begin()), size_t(end - text.begin()),
          hasCarriageReturns ? replaceAll(value, "\n", "\r\n") : value.str()};
}

/// Where `value` ends, if `source` starts with it but for white space.
static const char *endOfUnquoted(StringRef source, StringRef value) {
  for (char c : value) {
    if (isSpace(c))
      continue;
    source = source.ltrim();
    if (!source.consume_front(StringRef(&c, 1)))
      return nullptr;
  }
  return source.begin();
}

static const char *endOfQuoted(StringRef source) {
  char quote = source[0];
  for (size_t i = 1; i < source.size(); ++i) {
    if (source.substr(i).starts_with(quote == '"' ? "\\" : "''"))
      ++i;
    else if (source[i] == quote)
      return source.begin() + i + 1;
  }
  return nullptr;
}

std::optional<Edit> YamlEditor::replace(const Node &mapping, const Node &scalar,
                                        StringRef value) const {
  StringRef source = from(scalar);
  while (source.starts_with("&") || source.starts_with("!"))
    source = source.drop_until(isSpace).ltrim();
  if (source.empty())
    return std::nullopt;

  if (source[0] == '"' || source[0] == '\'') {
    const char *end = endOfQuoted(source);
    if (!end)
      return std::nullopt;
    return edit(source.begin(), end,
                source[0] == '"' ? quoteJson(value) : singleQuoted(value));
  }
  if (source[0] != '|' && source[0] != '>') {
    const char *end = endOfUnquoted(source, scalar.text);
    if (!end)
      return std::nullopt;
    bool inBrackets = from(mapping).take_until(isAlpha).contains('{') ||
                      from(mapping).starts_with("&");
    return edit(source.begin(), end,
                canBePlain(value) && !inBrackets ? value.str()
                                                 : singleQuoted(value));
  }

  auto [header, body] = source.split('\n');
  body = body.ltrim();
  const char *end = endOfUnquoted(body, scalar.text);
  // With a stated indentation, the first line does not show it.
  if (!end || any_of(header.take_until(isSpace), isDigit))
    return std::nullopt;
  StringRef lead(source.begin(), body.begin() - source.begin());
  size_t indent = lead.size() - lead.rfind('\n') - 1;
  // What follows the old text stays, its last line break included.
  value = value.trim();
  // Folding would join the lines that are left.
  std::string start =
      value.contains('\n') ? "|" + lead.substr(1).str() : lead.str();
  return edit(source.begin(), end,
              replaceAll(start, "\r\n", "\n") + indentRest(value, indent));
}

std::optional<Edit> YamlEditor::insertBefore(const Node &rule, StringRef name,
                                             StringRef expr) const {
  StringRef source = from(rule);
  if (source.empty())
    return std::nullopt;
  StringRef lead = text.drop_back(source.size()), before = lead.rtrim();
  StringRef line = before.substr(before.rfind('\n') + 1);

  if (line.ltrim(' ') == "-") {
    before = before.drop_back(line.size());
    // A deeper '#' may belong to the expression above.
    while (!before.empty()) {
      StringRef above = before.substr(before.drop_back().rfind('\n') + 1);
      if (!above.ltrim(' ').starts_with("#") || above.find('#') >= line.size())
        break;
      before = before.drop_back(above.size());
    }
    return edit(before.end(), before.end(),
                spellRule(name, expr, line.size() - 1));
  }

  bool mayEndInComment =
      line.contains('#') && lead.substr(before.size()).contains('\n');
  if (!source.starts_with("{") || mayEndInComment ||
      !(before.ends_with("[") || before.ends_with(",")))
    return std::nullopt;
  std::string gap = replaceAll(lead.substr(before.size()), "\r\n", "\n");
  return edit(source.begin(), source.begin(),
              "{\"record\": " + quoteJson(name) +
                  ", \"expr\": " + quoteJson(expr) + "}," + gap);
}

/// Where the `{...}` that `source` starts with ends.
static const char *endOfBraces(StringRef source) {
  size_t depth = 0;
  // A quote opens a string only at the start of a value.
  bool atValue = true;
  for (const char *at = source.begin(); at && at != source.end();) {
    if (atValue && (*at == '"' || *at == '\'')) {
      at = endOfQuoted(StringRef(at, source.end() - at));
      continue;
    }
    char c = *at++;
    depth += size_t(c == '{') - size_t(c == '}');
    if (depth == 0)
      return at;
    atValue = isSpace(c) ? atValue : StringRef("{[,:").contains(c);
  }
  return source.end();
}

/// Where the last line of a block list's item ends. `source` starts with the
/// line of its dash.
static const char *endOfItem(StringRef source) {
  size_t dash = source.find('-');
  const char *end = nullptr;
  for (StringRef line : split(source, '\n')) {
    size_t indent = line.find_first_not_of(" \r");
    if (indent == StringRef::npos || (indent <= dash && line[indent] == '#'))
      continue;
    if (end && indent <= dash)
      break;
    end = line.end() == source.end() ? line.end() : line.end() + 1;
  }
  return end;
}

std::vector<Edit>
YamlEditor::removeRules(const Node &group,
                        function_ref<bool(const Node *)> isRemoved) const {
  const auto rules = find_if(group.entries, [](Node::Entry entry) {
    return entry.key->text == "rules";
  });
  if (rules == group.entries.end() || none_of(rules->value->items, isRemoved))
    return {};
  ArrayRef<const Node *> items = rules->value->items;
  std::vector<Edit> edits;
  if (from(*rules->value).starts_with("[")) {
    // Each goes with the comma after it, and the last ones with those before.
    size_t kept = items.size();
    while (kept > 0 && isRemoved(items[kept - 1]))
      --kept;
    for (size_t i = 0; i + 1 < kept; ++i)
      if (isRemoved(items[i]))
        edits.push_back(
            edit(from(*items[i]).begin(), from(*items[i + 1]).begin(), ""));
    if (kept < items.size())
      edits.push_back(edit(kept == 0 ? from(*items[0]).begin()
                                     : endOfBraces(from(*items[kept - 1])),
                           endOfBraces(from(*items.back())), ""));
    return edits;
  }

  if (all_of(items, isRemoved)) {
    const char *afterKey = from(*rules->key).split(':').second.begin();
    edits.push_back(edit(afterKey, afterKey, " []"));
  }
  for (const Node *rule : make_filter_range(items, isRemoved)) {
    StringRef before = text.drop_back(from(*rule).size()).rtrim();
    StringRef source = text.substr(before.rfind('\n') + 1);
    edits.push_back(edit(source.begin(), endOfItem(source), ""));
  }
  return edits;
}

} // namespace asap::prometheus
