#include "passes/frontend/promql/Lexer.h"

#include "dialects/pre/Duration.h"
#include "passes/frontend/promql/Parser.h"
#include "passes/frontend/promql/Variables.h"

#include <cmath>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>
#include <re2/re2.h>

using llvm::StringRef;

namespace asap::promql {
namespace {
/// A symbol comes before any that it starts with.
constexpr std::string_view symbols[] = {
    "==", "!=", "=~", "!~", "<=", ">=", "</", ">/", "<", ">", "=", "+", "-",
    "*",  "/",  "%",  "^",  "(",  ")",  "{",  "}",  "[", "]", ",", ":", "@"};

bool isWordPart(char c) { return llvm::isAlnum(c) || c == '_'; }

/// Go's rules: an underscore lies between digits, and a whole number with a
/// leading zero is octal if it can be.
tl::expected<double, std::string> parseNumber(std::string_view text) {
  static const RE2 hexadecimal("0[xX](_?[[:xdigit:]])+");
  static const RE2 decimal(
      R"((\d(_?\d)*(\.(\d(_?\d)*)?)?|\.\d(_?\d)*)([eE][-+]?\d(_?\d)*)?)");
  bool isHexadecimal = RE2::FullMatch(text, hexadecimal);
  if (!isHexadecimal && !RE2::FullMatch(text, decimal))
    return tl::unexpected(quote(text) + " is not a number or a duration");

  std::string digits(text);
  std::erase(digits, '_');
  if (int64_t whole = 0; !StringRef(digits).getAsInteger(0, whole))
    return static_cast<double>(whole);
  double value = 0;
  if (isHexadecimal || !llvm::to_float(digits, value) || std::isinf(value))
    return tl::unexpected("the number " + quote(text) + " is too large");
  return value;
}

class Lexer {
public:
  Lexer(StringRef text, Syntax syntax)
      : text(text), rest(text), isMetricsQL(syntax == Syntax::MetricsQL) {}

  tl::expected<Token, Error> next() {
    constexpr std::string_view spaces = " \t\r\n";
    for (rest = rest.ltrim(spaces); rest.starts_with("#");)
      rest = rest.substr(rest.find_first_of("\r\n")).ltrim(spaces);

    if (rest.empty())
      return Token{Token::End, text.rtrim(spaces).size()};
    char first = rest.front();
    if (llvm::isDigit(first) ||
        (first == '.' && rest.size() > 1 && llvm::isDigit(rest[1])))
      return isMetricsQL ? quantity() : numberOrDuration();
    if (first == '"' || first == '\'' || first == '`')
      return string();
    if (isWordPart(first) || (first == ':' && !enclosed) ||
        (first == '\\' && isMetricsQL))
      return word();
    return symbol();
  }

private:
  size_t position() const { return text.size() - rest.size(); }

  tl::unexpected<Error> fail(std::string message) const {
    return tl::unexpected(Error{position(), std::move(message)});
  }

  Token take(Token::Kind kind, size_t size) {
    Token token{kind, position(), rest.take_front(size)};
    rest = rest.drop_front(size);
    return token;
  }

  Token word() {
    std::string name;
    size_t size = 0;
    for (; size < rest.size(); ++size) {
      char c = rest[size];
      if (isMetricsQL && c == '\\' && size + 1 < rest.size()) {
        uint8_t code = 0;
        ++size;
        bool isHexadecimal = rest[size] == 'x' && size + 2 < rest.size() &&
                             !rest.substr(size + 1, 2).getAsInteger(16, code);
        name += isHexadecimal ? char(code) : rest[size];
        size += isHexadecimal ? 2 : 0;
      } else if (size == 0 || isWordPart(c) || (c == ':' && !enclosed) ||
                 (isMetricsQL && (c == '.' || (c == ':' && enclosed == '{')))) {
        name += c;
      } else {
        break;
      }
    }
    Token token = take(Token::Word, size);
    token.string = std::move(name);
    if (enclosed != '{' && (token.is("inf") || token.is("nan"))) {
      token.number = token.is("inf") ? INFINITY : NAN;
      token.kind = Token::Number;
    }
    return token;
  }

  tl::expected<Token, Error> numberOrDuration() {
    bool hexadecimal = rest.starts_with_insensitive("0x");
    size_t size = 1;
    for (; size < rest.size(); ++size) {
      char c = rest[size];
      bool exponentSign = (c == '+' || c == '-') && !hexadecimal &&
                          llvm::toLower(rest[size - 1]) == 'e';
      if (!isWordPart(c) && c != '.' && !exponentSign)
        break;
    }
    StringRef literal = rest.take_front(size);

    if (literal.find_first_of("smhwy") != StringRef::npos ||
        (!hexadecimal && literal.contains('d'))) {
      auto ms = parseDuration(literal);
      if (!ms)
        return fail(ms.error());
      Token token = take(Token::Duration, size);
      token.milliseconds = *ms;
      // In two parts, to round as Go does.
      int64_t seconds = *ms / msPerSecond;
      token.number = seconds + (*ms % msPerSecond) / double(msPerSecond);
      return token;
    }
    auto number = parseNumber(literal);
    if (!number)
      return fail(number.error());
    Token token = take(Token::Number, size);
    token.number = *number;
    return token;
  }

  /// MetricsQL's `1.5h`, `1h-5m` and `2i`, or a number such as `4Ki`.
  tl::expected<Token, Error> quantity() {
    static const RE2 part(R"((-?\d+(?:\.\d+)?)(ms|[smhdwyi]))");
    static const RE2 scaled(R"((\d+\.?\d*|\.\d+)(?i:([kmgt])(i?)b?)\b)");
    re2::StringPiece left(rest.data(), rest.size());
    double count = 0, ms = 0, steps = 0, sign = 1;
    std::string unit, binary;
    while (RE2::Consume(&left, part, &count, &unit)) {
      // All that follows a minus is taken off.
      sign = count < 0 ? -1 : sign;
      count = std::copysign(count, sign);
      if (unit == "i")
        steps += count;
      else
        ms += count * double(*parseDuration("1" + unit));
    }
    if (left.size() < rest.size() && (left.empty() || !isWordPart(left[0]))) {
      if (!(std::abs(ms) <= double(maxDuration)))
        return fail("a duration is at most 292 years");
      Token token = take(Token::Duration, rest.size() - left.size());
      token.milliseconds = std::llround(ms);
      token.steps = steps;
      return token;
    }
    left = {rest.data(), rest.size()};
    if (!RE2::Consume(&left, scaled, &count, &unit, &binary))
      return numberOrDuration();
    Token token = take(Token::Number, rest.size() - left.size());
    token.number =
        count * std::pow(binary.empty() ? 1000 : 1024,
                         StringRef("kmgt").find_insensitive(unit) + 1);
    return token;
  }

  tl::expected<Token, Error> string() {
    char delimiter = rest.front();
    bool raw = delimiter == '`';
    std::string value;
    StringRef body = rest.drop_front();
    while (!body.starts_with(delimiter)) {
      if (body.empty() || (!raw && body.front() == '\n'))
        return fail("this string has no closing quote");
      StringRef here = body;
      body = body.drop_front();
      if (raw || here.front() != '\\') {
        value += here.front();
      } else if (!consumeGoEscape(body, delimiter, value)) {
        rest = here;
        return fail(
            "invalid escape " + quote(here.take_front(2)) +
            " in a string: write a backslash as \\\\, or use backquotes");
      }
    }
    size_t size = rest.size() - body.size() + 1;
    if (!llvm::json::isUTF8(rest.take_front(size)))
      return fail("this string is not valid UTF-8");
    Token token = take(Token::String, size);
    token.string = std::move(value);
    return token;
  }

  tl::expected<Token, Error> symbol() {
    if (rest.starts_with("{{"))
      return fail("'{{' starts a Helm or Go template that was not rendered: "
                  "render it first, as with 'helm template'");
    if (std::optional<Reference> reference = readReference(rest))
      return fail("the dashboard variable " + quote(reference->name) +
                  " has no value");
    for (std::string_view symbol : symbols) {
      if (!rest.starts_with(symbol))
        continue;
      if (symbol == "{" || symbol == "[")
        enclosed = symbol.front();
      else if (symbol == "}" || symbol == "]")
        enclosed = 0;
      return take(Token::Symbol, symbol.size());
    }

    // Pasted text brings characters that are invisible or look like others.
    const llvm::UTF8 *end = rest.bytes_begin();
    llvm::UTF32 code = 0;
    if (llvm::convertUTF8Sequence(&end, rest.bytes_end(), &code,
                                  llvm::strictConversion) != llvm::conversionOK)
      return fail("the query is not valid UTF-8");
    return fail("unexpected character " +
                quote(rest.take_front(end - rest.bytes_begin())) + " (U+" +
                llvm::utohexstr(code, /*LowerCase=*/false,
                                /*Width=*/code > 0xffff ? 0 : 4) +
                ")");
  }

  StringRef text;
  StringRef rest;
  bool isMetricsQL;
  /// The brace or bracket that is open, inside which a colon ends a word.
  char enclosed = 0;
};
} // namespace

bool Token::is(std::string_view spelling) const {
  return (kind == Word || kind == Symbol) &&
         StringRef(text).equals_insensitive(spelling);
}

tl::expected<std::vector<Token>, Error> tokenize(std::string_view text,
                                                 Syntax syntax) {
  if (text.size() > maxQueryBytes)
    return tl::unexpected(Error{0, "the query is longer than " +
                                       std::to_string(maxQueryBytes) +
                                       " bytes"});
  Lexer lexer(text, syntax);
  std::vector<Token> tokens;
  do {
    auto token = lexer.next();
    if (!token)
      return tl::unexpected(token.error());
    tokens.push_back(std::move(*token));
  } while (tokens.back().kind != Token::End);
  return tokens;
}

} // namespace asap::promql
