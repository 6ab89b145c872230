#include "tools/runtime/templates/Functions.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "tools/runtime/templates/Formats.h"
#include "tools/runtime/templates/Replacement.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/ConvertUTF.h>

#include <arpa/inet.h>

using llvm::StringRef;

namespace asap::runtime::templates {
namespace {

using Arguments = llvm::ArrayRef<Value>;

template <typename T>
const T &as(const Value &value, const char *wanted) {
  if (const T *found = std::get_if<T>(&value))
    return *found;
  throw TemplateError(std::string("expected ") + wanted + ", found " +
                      quote(print(value)));
}

const std::string &textOf(const Value &value) {
  return as<std::string>(value, "text");
}

double numberOf(const Value &value) {
  if (const auto *whole = std::get_if<int64_t>(&value))
    return double(*whole);
  if (const auto *text = std::get_if<std::string>(&value))
    if (std::optional<double> number = parseDouble(*text))
      return *number;
  return as<double>(value, "a number");
}

/// Go compares only values of one type, so `gt $value 5` needs `5.0`.
std::partial_ordering orderOf(const Value &a, const Value &b) {
  if (a.index() != b.index())
    throw TemplateError("cannot compare " + quote(print(a)) + " with " +
                        quote(print(b)) + ", which has another type");
  if (const auto *real = std::get_if<double>(&a))
    return *real <=> std::get<double>(b);
  if (const auto *whole = std::get_if<int64_t>(&a))
    return *whole <=> std::get<int64_t>(b);
  return textOf(a) <=> textOf(b);
}

bool equalsAny(Arguments in) {
  return llvm::any_of(in.drop_front(), [&](const Value &other) {
    const auto *flag = std::get_if<bool>(&in[0]);
    return flag ? *flag == as<bool>(other, "true or false")
                : std::is_eq(orderOf(in[0], other));
  });
}

/// A space goes between two neighbours of which neither is text.
std::string printAll(Arguments in) {
  std::string text;
  bool wasText = true;
  for (const Value &value : in) {
    bool isText = std::holds_alternative<std::string>(value);
    text += (isText || wasText ? "" : " ") + print(value);
    wasText = isText;
  }
  return text;
}

StringRef asciiOf(const Value &value) {
  if (!llvm::isASCII(textOf(value)))
    throw TemplateError("changing the case of " + quote(textOf(value)) +
                        " is not supported");
  return textOf(value);
}

std::string title(const Value &value) {
  // Prometheus 2 and 3 find other words among the remaining characters.
  static const RE2 plain("([A-Za-z][A-Za-z0-9]*|[0-9]*)([ /-]+"
                         "([A-Za-z][A-Za-z0-9]*|[0-9]*))*");
  std::string text = textOf(value);
  if (!RE2::FullMatch(text, plain))
    throw TemplateError("'title' is not supported for " + quote(text));
  for (size_t i = 0; i < text.size(); ++i)
    if (i == 0 || !llvm::isAlnum(text[i - 1]))
      text[i] = llvm::toUpper(text[i]);
  return text;
}

/// Each step of a pipeline could multiply the length of its text.
void expectShort(StringRef text) {
  if (text.size() > 1 << 20)
    throw TemplateError("a function gives more than 1 MiB of text");
}

std::unique_ptr<RE2> compile(const Value &text) {
  auto pattern = std::make_unique<RE2>(textOf(text), RE2::Quiet);
  if (!pattern->ok())
    throw TemplateError(quote(textOf(text)) + " is not a regular expression");
  return pattern;
}

std::string replaceMatches(const RE2 &pattern, StringRef replacement,
                           const std::string &text) {
  std::vector<re2::StringPiece> groups(pattern.NumberOfCapturingGroups() + 1);
  std::string result;
  size_t copied = 0;
  for (size_t from = 0; from <= text.size() &&
                        pattern.Match(text, from, text.size(), RE2::UNANCHORED,
                                      groups.data(), int(groups.size()));) {
    size_t begin = groups[0].data() - text.data(),
           end = begin + groups[0].size();
    result.append(text, copied, begin - copied);
    // An empty match just after another is not replaced.
    if (end > copied || begin == 0)
      result += fillReplacement(replacement, pattern, groups.data());
    expectShort(result);
    copied = end;
    from = std::max<size_t>(end, from + llvm::getNumBytesForUTF8(text[from]));
  }
  return result + text.substr(copied);
}

/// The host and the port of `host:port` or `[host]:port`. Anything else is all
/// host.
std::pair<std::string, std::string> splitPort(const std::string &address) {
  static const RE2 form(R"((?:\[([^\[\]]*)\]|([^:\[\]]*)):([^:\[\]]*))");
  std::string bracketed, bare, port;
  if (RE2::FullMatch(address, form, &bracketed, &bare, &port))
    return {bracketed + bare, port};
  return {address, ""};
}

std::string stripDomain(const std::string &address) {
  auto [host, port] = splitPort(address);
  if (in6_addr ip; inet_pton(AF_INET, host.c_str(), &ip) == 1 ||
                   inet_pton(AF_INET6, host.c_str(), &ip) == 1)
    return address;
  host = host.substr(0, host.find('.'));
  if (port.empty())
    return host;
  return (StringRef(host).contains(':') ? "[" + host + "]" : host) + ":" + port;
}

struct Function {
  size_t fewest, most;
  Value (*apply)(Arguments);
};

template <std::string (*write)(double)>
constexpr Function ofNumber = {
    1, 1, [](Arguments in) -> Value { return write(numberOf(in[0])); }};

/// Go defines `gt` as not `le`, and `ge` as not `lt`, so NaN passes both.
template <bool orEqual, bool negated>
constexpr Function less = {
    2, 2, [](Arguments in) -> Value {
      std::partial_ordering order = orderOf(in[0], in[1]);
      return (orEqual ? std::is_lteq(order) : std::is_lt(order)) != negated;
    }};

const llvm::StringMap<Function> &functions() {
  using In = Arguments;
  constexpr size_t any = SIZE_MAX;
  // clang-format off
  static const llvm::StringMap<Function> all = {
      {"not", {1, 1, [](In in) -> Value { return !isTrue(in[0]); }}},
      {"eq", {2, any, [](In in) -> Value { return equalsAny(in); }}},
      {"ne", {2, 2, [](In in) -> Value { return !equalsAny(in); }}},
      {"lt", less<false, false>}, {"le", less<true, false>},
      {"ge", less<false, true>}, {"gt", less<true, true>},
      {"len", {1, 1, [](In in) -> Value {
         const auto *map = std::get_if<const Map *>(&in[0]);
         return int64_t(map ? (*map)->size() : textOf(in[0]).size());
       }}},
      {"index", {2, 2, [](In in) -> Value {
         const Map &map = *as<const Map *>(in[0], "labels");
         auto found = map.find(textOf(in[1]));
         return found == map.end() ? std::string() : found->second;
       }}},
      {"print", {0, any, [](In in) -> Value { return printAll(in); }}},
      {"printf", {1, any, [](In in) -> Value {
         return formatAsPrintf(textOf(in[0]), in.drop_front());
       }}},
      {"humanize", ofNumber<humanize>},
      {"humanize1024", ofNumber<humanize1024>},
      {"humanizeDuration", ofNumber<humanizeDuration>},
      {"humanizePercentage", ofNumber<humanizePercentage>},
      {"humanizeTimestamp", ofNumber<humanizeTimestamp>},
      {"toUpper", {1, 1, [](In in) -> Value { return asciiOf(in[0]).upper(); }}},
      {"toLower", {1, 1, [](In in) -> Value { return asciiOf(in[0]).lower(); }}},
      {"title", {1, 1, [](In in) -> Value { return title(in[0]); }}},
      {"safeHtml", {1, 1, [](In in) -> Value { return textOf(in[0]); }}},
      {"match", {2, 2, [](In in) -> Value {
         return RE2::PartialMatch(textOf(in[1]), *compile(in[0]));
       }}},
      {"reReplaceAll", {3, 3, [](In in) -> Value {
         return replaceMatches(*compile(in[0]), textOf(in[1]), textOf(in[2]));
       }}},
      {"stripPort", {1, 1, [](In in) -> Value {
         return splitPort(textOf(in[0])).first;
       }}},
      {"stripDomain", {1, 1, [](In in) -> Value {
         return stripDomain(textOf(in[0]));
       }}}};
  // clang-format on
  return all;
}
} // namespace

bool isTrue(const Value &value) {
  if (const auto *flag = std::get_if<bool>(&value))
    return *flag;
  if (const auto *text = std::get_if<std::string>(&value))
    return !text->empty();
  if (const auto *map = std::get_if<const Map *>(&value))
    return !(*map)->empty();
  return std::holds_alternative<AlertData>(value) || numberOf(value) != 0;
}

std::string print(const Value &value) {
  if (const auto *text = std::get_if<std::string>(&value))
    return *text;
  if (const auto *real = std::get_if<double>(&value))
    return formatAsGo(*real);
  if (const auto *whole = std::get_if<int64_t>(&value))
    return std::to_string(*whole);
  if (const auto *flag = std::get_if<bool>(&value))
    return llvm::toStringRef(*flag).str();
  if (std::holds_alternative<AlertData>(value))
    throw TemplateError("using all of an alert's data is not supported");
  std::vector<std::string> pairs;
  for (const auto &[name, text] : *std::get<const Map *>(value))
    pairs.push_back(name + ":" + text);
  return "map[" + llvm::join(pairs, " ") + "]";
}

bool isFunction(StringRef name) {
  return name == "and" || name == "or" || functions().contains(name);
}

Value call(StringRef name, Arguments arguments) {
  const Function &function = functions().at(name);
  if (arguments.size() < function.fewest || arguments.size() > function.most)
    throw TemplateError("cannot call " + quote(name) + " with " +
                        llvm::utostr(arguments.size()) + " arguments");
  Value result = function.apply(arguments);
  if (const auto *text = std::get_if<std::string>(&result))
    expectShort(*text);
  return result;
}

} // namespace asap::runtime::templates
