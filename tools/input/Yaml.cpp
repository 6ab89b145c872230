#include "tools/input/Yaml.h"

#include "tools/input/Limits.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
#include <sstream>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

using namespace llvm;

namespace asap::input {
namespace {

std::string describeNestingLimit() {
  return "values nest more than " + utostr(maxNesting) + " deep";
}

/// Builds nodes from the YAML parser's events. Throwing is the only way to stop
/// that parser, so faults are reported as it reports its own.
class TreeBuilder : public YAML::EventHandler {
public:
  TreeBuilder(YamlFile &file, StringRef source) : file(file), source(source) {}

  /// Where the latest node began.
  YAML::Mark getLastMark() const { return lastMark; }

  void OnDocumentStart(const YAML::Mark &mark) override {
    // The parser would yield empty documents for ever at a stray comma.
    if (mark.pos == documentStart)
      throw YAML::ParserException(mark, "unexpected character");
    documentStart = mark.pos;
    anchors.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark &mark, YAML::anchor_t anchor) override {
    open(Node::Kind::Null, mark, anchor);
    close();
  }

  void OnScalar(const YAML::Mark &mark, const std::string &tag,
                YAML::anchor_t anchor, const std::string &value) override {
    checkTag(mark, tag);
    Node &node = open(Node::Kind::Scalar, mark, anchor);
    node.text = value;
    // In quotes, as in all JSON, it is a key like any other.
    if (value == "<<" && (tag == "?" || tag == "tag:yaml.org,2002:merge"))
      mergeKeys.insert(&node);
    locateText(node, mark);
    grow({0, value.size()});
    close();
  }

  void OnAlias(const YAML::Mark &mark, YAML::anchor_t anchor) override {
    lastMark = mark;
    auto found = anchors.find(anchor);
    if (found == anchors.end())
      throw YAML::ParserException(mark, "an alias is inside its own anchor");
    checkDepth(found->second.height);
    grow(found->second.size);
    attach(found->second);
  }

  void OnSequenceStart(const YAML::Mark &mark, const std::string &tag,
                       YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    checkTag(mark, tag);
    open(Node::Kind::List, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark &mark, const std::string &tag,
                  YAML::anchor_t anchor, YAML::EmitterStyle::value) override {
    checkTag(mark, tag);
    open(Node::Kind::Mapping, mark, anchor);
  }
  void OnMapEnd() override {
    pairUp(*stack.back().node);
    close();
  }

private:
  struct Size {
    size_t values = 0;
    size_t bytes = 0;
  };
  struct Tree {
    const Node *root;
    Size size;
    size_t height;
  };
  struct OpenNode {
    Node *node;
    YAML::anchor_t anchor;
    Size totalBefore;
    size_t height = 1;
  };

  [[noreturn]] static void fail(const Node &at, const Twine &why) {
    YAML::Mark mark;
    mark.line = at.line - 1;
    mark.column = at.column - 1;
    throw YAML::ParserException(mark, why.str());
  }

  /// A tag such as `!env` asks for a substitution that would not happen.
  static void checkTag(const YAML::Mark &mark, StringRef tag) {
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:"))
      throw YAML::ParserException(mark, "the tag " + quote(tag) +
                                            " is not supported");
  }

  void checkDepth(size_t height) const {
    if (stack.size() + height > maxNesting)
      throw YAML::ParserException(lastMark, describeNestingLimit());
  }

  void grow(Size size) {
    total.values += size.values;
    total.bytes += size.bytes;
    if (total.values > maxValues || total.bytes > maxExpandedBytes)
      throw YAML::ParserException(
          lastMark, "with its aliases expanded, the file has more than " +
                        utostr(maxValues) + " values or " +
                        utostr(maxExpandedBytes / mebibyte) + " MiB of text");
  }

  Node &open(Node::Kind kind, const YAML::Mark &mark, YAML::anchor_t anchor) {
    lastMark = mark;
    checkDepth(1);
    unsigned line = mark.line + 1, column = mark.column + 1;
    file.nodes.push_back({kind, &file.path, line, column, line, column});
    stack.push_back({&file.nodes.back(), anchor, total});
    grow({1, 0});
    return file.nodes.back();
  }

  void close() {
    OpenNode top = stack.back();
    stack.pop_back();
    Tree tree = {top.node,
                 {total.values - top.totalBefore.values,
                  total.bytes - top.totalBefore.bytes},
                 top.height};
    if (top.anchor != YAML::NullAnchor)
      anchors[top.anchor] = tree;
    attach(tree);
  }

  void attach(const Tree &tree) {
    if (stack.empty()) {
      file.documents.push_back(tree.root);
      return;
    }
    stack.back().node->items.push_back(tree.root);
    stack.back().height = std::max(stack.back().height, tree.height + 1);
  }

  /// Turns a mapping's keys and values, collected as items, into entries.
  void pairUp(Node &mapping) const {
    std::vector<const Node *> items = std::exchange(mapping.items, {});
    SmallDenseMap<StringRef, const Node *, 16> keys;
    const Node *mergeKey = nullptr, *merged = nullptr;
    for (size_t i = 0; i + 1 < items.size(); i += 2) {
      const Node &key = *items[i];
      if (key.kind == Node::Kind::Mapping)
        fail(mapping, "a value that starts with '{{' must be in quotes");
      if (key.kind != Node::Kind::Scalar)
        fail(key, "a key must be text");
      bool merges = mergeKeys.contains(&key);
      if (const Node *first =
              std::exchange(merges ? mergeKey : keys[key.text], &key))
        fail(key, "duplicate key " + quote(key.text) + ", first on line " +
                      Twine(first->line));
      if (merges)
        merged = items[i + 1];
      else
        mapping.entries.push_back({&key, items[i + 1]});
    }
    if (!merged)
      return;
    for (const Node *donor : merged->kind == Node::Kind::List
                                 ? ArrayRef(merged->items)
                                 : ArrayRef(merged)) {
      if (donor->kind != Node::Kind::Mapping)
        fail(mapping, "'<<' merges a mapping or a list of mappings");
      for (Node::Entry entry : donor->entries)
        if (keys.try_emplace(entry.key->text, entry.key).second)
          mapping.entries.push_back(entry);
    }
  }

  /// The parser marks where a scalar's syntax begins, not where its text does.
  void locateText(Node &node, const YAML::Mark &mark) const {
    StringRef start = source.substr(mark.pos), rest = start;
    while (rest.starts_with("&") || rest.starts_with("!"))
      rest = rest.drop_until(isSpace).ltrim();

    size_t indent = 0;
    if (rest.starts_with("|") || rest.starts_with(">")) {
      size_t first = node.text.find_first_not_of(" \t\r\n");
      if (first == std::string::npos)
        return;
      size_t lineStart = node.text.rfind('\n', first) + 1;
      node.text.erase(0, lineStart);
      indent = first - lineStart;
      rest = rest.split('\n').second.ltrim();
    } else if (rest.starts_with("\"") || rest.starts_with("'")) {
      rest = rest.drop_front();
    }

    StringRef skipped =
        start.drop_back(std::min(start.size(), rest.size() + indent));
    size_t lastBreak = skipped.rfind('\n');
    node.textLine += skipped.count('\n');
    node.textColumn = lastBreak == StringRef::npos
                          ? node.column + skipped.size()
                          : skipped.size() - lastBreak;
  }

  YamlFile &file;
  StringRef source;
  std::vector<OpenNode> stack;
  DenseMap<YAML::anchor_t, Tree> anchors;
  DenseSet<const Node *> mergeKeys;
  Size total;
  YAML::Mark lastMark;
  int documentStart = -1;
};

/// Reports the JSON parser's events to a TreeBuilder as YAML's, each with the
/// place of its token. Keys and numbers arrive as strings.
class JsonEvents
    : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonEvents> {
public:
  /// `source` is a part of the file's text.
  JsonEvents(YamlFile &file, StringRef source)
      : source(source), tree(file, source),
        stream(source.data(), source.size()) {}

  void readDocuments() {
    constexpr unsigned flags = rapidjson::kParseNumbersAsStringsFlag |
                               rapidjson::kParseStopWhenDoneFlag |
                               rapidjson::kParseTrailingCommasFlag;
    rapidjson::Reader reader;
    while (stream.Tell() < source.size() && !reader.HasParseError())
      reader.Parse<flags>(stream, *this);
    StringRef cause = rapidjson::GetParseError_En(reader.GetParseErrorCode());
    if (reader.HasParseError())
      throw YAML::ParserException(moveTo(reader.GetErrorOffset()),
                                  "this is not JSON: " +
                                      cause.rtrim('.').lower());
  }

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON names these.
  bool Null() {
    return report(&TreeBuilder::OnNull, takeToken(), YAML::NullAnchor);
  }
  bool Bool(bool value) { return addScalar(toStringRef(value)); }
  bool String(const char *text, unsigned size, bool) {
    return addScalar({text, size});
  }
  bool StartArray() { return start(&TreeBuilder::OnSequenceStart); }
  bool StartObject() { return start(&TreeBuilder::OnMapStart); }
  bool EndArray(unsigned) { return end(&TreeBuilder::OnSequenceEnd); }
  bool EndObject(unsigned) { return end(&TreeBuilder::OnMapEnd); }
  // NOLINTEND(readability-identifier-naming)

private:
  bool report(auto event, const auto &...arguments) {
    (tree.*event)(arguments...);
    return true;
  }
  bool start(auto event) {
    return report(event, takeToken(), "", YAML::NullAnchor,
                  YAML::EmitterStyle::Flow);
  }
  bool end(auto event) {
    takeToken();
    return report(event);
  }
  bool addScalar(StringRef text) {
    tree.OnScalar(takeToken(), "!", YAML::NullAnchor, text.str());
    return true;
  }

  /// Where the token that the parser has just read begins.
  YAML::Mark takeToken() {
    return moveTo(source.find_first_not_of(
        " \t\r\n,:", std::exchange(tokenEnd, stream.Tell())));
  }
  YAML::Mark moveTo(size_t offset) {
    for (char c : source.slice(mark.pos, offset)) {
      ++mark.pos;
      mark.line += c == '\n';
      mark.column = c == '\n' ? 0 : mark.column + 1;
    }
    return mark;
  }

  StringRef source;
  TreeBuilder tree;
  rapidjson::MemoryStream stream;
  YAML::Mark mark;
  size_t tokenEnd = 0;
};

/// The YAML parser queues every token of an open bracket before it reports one,
/// so a flood of them has to be caught first.
std::optional<Message> findFlood(StringRef path, StringRef text) {
  // Far above the limit, because this counts brackets in strings too.
  constexpr size_t maxUnclosed = 100'000;
  size_t depth = 0, tokens = 0;
  for (auto [offset, c] : enumerate(text)) {
    if ((c == '[' || c == '{') && ++depth > maxUnclosed)
      return Message{Severity::Error, locate(path, text, offset),
                     describeNestingLimit()};
    if ((c == ']' || c == '}') && depth > 0)
      --depth;
    if (depth > 0 && (c == ',' || c == ':' || c == '[' || c == '{') &&
        ++tokens > maxValues)
      return Message{Severity::Error, locate(path, text, offset),
                     "the file has more than " + utostr(maxValues) + " values"};
  }
  return std::nullopt;
}

/// A cause of a syntax error at `offset` that the parser cannot tell.
StringRef findLikelyCause(StringRef text, size_t offset) {
  size_t start = text.take_front(offset).rfind('\n') + 1;
  StringRef line = text.substr(start).split('\n').first.rtrim();
  StringRef before = text.take_front(start).rtrim();
  StringRef previous = before.substr(before.rfind('\n') + 1);
  if (line.ltrim().starts_with("```"))
    return "; remove the Markdown fence";
  if (line.ltrim().starts_with("//") || previous.ltrim().starts_with("//"))
    return "; neither JSON nor YAML has '//' comments";
  if (line.contains("\u00A0") || previous.contains("\u00A0"))
    return "; this line or the one before has a no-break space, which does not "
           "count as a space";
  if (line.ltrim(' ').starts_with('\t') && !text.starts_with('{'))
    return "; the line is indented with a tab, and YAML needs spaces";
  return "";
}

/// Puts the parser's commonest complaints in terms of the file.
std::string explain(const std::string &complaint) {
  namespace msg = YAML::ErrorMsg;
  if (complaint == msg::EOF_IN_SCALAR)
    return "a quote that opens here or just after is never closed";
  if (complaint == msg::END_OF_MAP || complaint == msg::END_OF_SEQ)
    return "unexpected text: check the indentation, and quote a value that "
           "starts with a bracket or a quote";
  if (complaint == msg::END_OF_MAP_FLOW || complaint == msg::END_OF_SEQ_FLOW)
    return "expected a comma or a closing bracket: inside {...} and [...], a "
           "value with brackets or commas must be in quotes";
  if (complaint == msg::MAP_VALUE)
    return "unexpected ':': check the indentation, and "
           "quote a value that contains ': '";
  if (complaint == msg::UNKNOWN_TOKEN)
    return "no YAML value starts with this character: remove it, or put the "
           "value in quotes";
  return complaint;
}

void readYamlDocuments(YamlFile &file, StringRef source) {
  TreeBuilder tree(file, source);
  std::istringstream stream(source.str());
  try {
    for (YAML::Parser parser(stream); parser.HandleNextDocument(tree);) {
    }
  } catch (YAML::Exception &error) {
    if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
      error.mark = tree.getLastMark();
    throw;
  }
}

ParsedFile parse(StringRef path, StringRef text,
                 function_ref<void(YamlFile &, StringRef)> readDocuments) {
  auto file = std::make_unique<YamlFile>(YamlFile{path.str(), text.str()});
  // YAML lets a CR alone end a line, but to the parser a comment goes on past
  // it. A NUL shows that the file is not UTF-8, so its bytes are left alone.
  bool isUTF8 = !text.contains('\0');
  for (size_t i = 0; isUTF8 && i < text.size(); ++i)
    if (text[i] == '\r' && !text.substr(i).starts_with("\r\n"))
      file->text[i] = '\n';

  // Marks do not count a byte order mark. And if a line break ends the file,
  // the parser lets an unclosed quote swallow everything up to it.
  StringRef source = StringRef(file->text).rtrim();
  source.consume_front("\xEF\xBB\xBF");
  try {
    readDocuments(*file, source);
  } catch (const YAML::Exception &error) {
    Position at = {path.str(), static_cast<unsigned>(error.mark.line + 1),
                   static_cast<unsigned>(error.mark.column + 1)};
    return tl::unexpected(Message{
        Severity::Error, at,
        explain(error.msg) + findLikelyCause(source, error.mark.pos).str()});
  }
  return file;
}
} // namespace

const Node *Node::find(StringRef key) const {
  for (const Entry &entry : entries)
    if (entry.key->text == key)
      return entry.value;
  return nullptr;
}

ParsedFile parseJson(StringRef path, StringRef text) {
  return parse(path, text, [](YamlFile &file, StringRef source) {
    JsonEvents(file, source).readDocuments();
  });
}

ParsedFile parseYaml(StringRef path, StringRef text) {
  if (std::optional<Message> flood = findFlood(path, text))
    return tl::unexpected(*flood);
  ParsedFile json = parseJson(path, text);
  if (json)
    return json;
  ParsedFile yaml = parse(path, text, readYamlDocuments);
  return std::move(!yaml && path.ends_with_insensitive(".json") ? json : yaml);
}

} // namespace asap::input
