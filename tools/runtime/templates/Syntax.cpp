#include "tools/runtime/templates/Syntax.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

using llvm::StringRef;

namespace asap::runtime::templates {
namespace {

constexpr unsigned maxDepth = 100;
constexpr const char *blanks = " \t\r\n";

bool isNamePart(char c) { return llvm::isAlnum(c) || c == '_'; }

class Parser {
public:
  explicit Parser(StringRef text) : rest(text) {}

  std::vector<Part> parseAll() {
    std::vector<Part> parts;
    if (!parseParts(parts).empty())
      throw TemplateError("an 'else' or 'end' has no 'if'");
    return parts;
  }

private:
  [[noreturn]] void fail() const {
    throw TemplateError("cannot read the template at " + quote(rest));
  }

  [[nodiscard]] auto nest() {
    if (depth == maxDepth)
      throw TemplateError("it nests more than " + llvm::utostr(maxDepth) +
                          " deep");
    return llvm::SaveAndRestore(depth, depth + 1);
  }

  StringRef takeName() {
    StringRef name = rest.take_while(isNamePart);
    rest = rest.drop_front(name.size());
    return name;
  }

  bool takeKeyword(StringRef word) {
    rest = rest.ltrim(blanks);
    return rest.take_while(isNamePart) == word && rest.consume_front(word);
  }

  /// `{{- ` and ` -}}` also take the blanks beside them.
  void closeAction() {
    rest = rest.ltrim(blanks);
    if (rest.consume_front("-}}"))
      rest = rest.ltrim(blanks);
    else if (!rest.consume_front("}}"))
      fail();
  }

  /// Returns the `else` or `end` that it stopped after, if any.
  StringRef parseParts(std::vector<Part> &parts) {
    while (!rest.empty()) {
      StringRef text = rest.take_front(rest.find("{{"));
      rest = rest.drop_front(text.size());
      bool opens = rest.consume_front("{{");
      bool trims = rest.size() > 1 && rest[0] == '-' && llvm::isSpace(rest[1]);
      parts.push_back({Part::Text, (trims ? text.rtrim(blanks) : text).str()});
      if (!opens)
        break;
      rest = rest.drop_front(trims).ltrim(blanks);
      for (StringRef keyword : {"else", "end"})
        if (takeKeyword(keyword))
          return keyword;
      if (parseBranch(parts))
        continue;
      if (rest.starts_with("/*"))
        rest = rest.split("*/").second;
      else
        parts.push_back({Part::Action, "", parsePipeline()});
      closeAction();
    }
    return "";
  }

  /// Reads an `if` or a `with` through its `end`, if one starts here.
  bool parseBranch(std::vector<Part> &parts) {
    bool isIf = takeKeyword("if");
    if (!isIf && !takeKeyword("with"))
      return false;
    auto nested = nest();
    Part &branch = parts.emplace_back(
        Part{isIf ? Part::If : Part::With, "", parsePipeline()});
    closeAction();
    StringRef last = parseParts(branch.body);
    if (last == "else") {
      if (parseBranch(branch.otherwise))
        return true;
      closeAction();
      last = parseParts(branch.otherwise);
    }
    if (last != "end")
      throw TemplateError("an 'if' or 'with' has no 'end'");
    closeAction();
    return true;
  }

  Pipeline parsePipeline() {
    auto nested = nest();
    Pipeline pipeline;
    StringRef start = rest = rest.ltrim(blanks);
    if (rest.consume_front("$")) {
      std::string variable = "$" + takeName().str();
      rest = rest.ltrim(blanks);
      pipeline.declares = rest.consume_front(":=");
      if (pipeline.declares || rest.consume_front("="))
        pipeline.variable = variable;
      else
        rest = start;
    }
    do {
      Command &command = pipeline.commands.emplace_back();
      do {
        rest = rest.ltrim(blanks);
        command.push_back(parseTerm());
        rest = rest.ltrim(blanks);
      } while (!rest.starts_with("-}") && rest.find_first_of("|)}") != 0);
    } while (rest.consume_front("|"));
    return pipeline;
  }

  std::string parseString() {
    bool isRaw = rest.front() == '`';
    rest = rest.drop_front();
    std::string text;
    while (!rest.consume_front(isRaw ? "`" : "\"")) {
      if (rest.empty())
        fail();
      char c = rest.front();
      rest = rest.drop_front();
      if (isRaw || c != '\\')
        text += c;
      else if (!consumeGoEscape(rest, '"', text))
        fail();
    }
    return text;
  }

  /// A point or an exponent makes it a float.
  Value parseNumber() {
    StringRef word = rest.take_while(
        [](char c) { return isNamePart(c) || StringRef("+-.").contains(c); });
    std::optional<double> real = parseDouble(word);
    int64_t whole = 0;
    bool isReal = real && word.find_first_of(".eE") != StringRef::npos;
    if (!isReal && word.ltrim('+').getAsInteger(0, whole))
      fail();
    rest = rest.drop_front(word.size());
    return isReal ? Value(*real) : Value(whole);
  }

  Term parseTerm() {
    StringRef unsignedPart = rest.ltrim("+-.");
    if (!unsignedPart.empty() && llvm::isDigit(unsignedPart.front()))
      return {Term::Constant, parseNumber()};
    if (rest.starts_with('"') || rest.starts_with('`'))
      return {Term::Constant, parseString()};
    Term term = {Term::Dot};
    if (rest.consume_front("(")) {
      term = {.kind = Term::Nested, .nested = parsePipeline()};
      if (!rest.consume_front(")"))
        fail();
    } else if (rest.consume_front("$")) {
      term = {.kind = Term::Variable, .name = "$" + takeName().str()};
    } else if (!rest.starts_with('.')) {
      StringRef name = takeName();
      if (name.empty())
        fail();
      if (name == "true" || name == "false")
        return {Term::Constant, name == "true"};
      if (!isFunction(name))
        throw TemplateError(quote(name) + " is not supported");
      return {.kind = Term::Function, .name = name.str()};
    }
    while (rest.consume_front("."))
      if (StringRef field = takeName(); !field.empty())
        term.fields.push_back(field.str());
    return term;
  }

  StringRef rest;
  unsigned depth = 0;
};
} // namespace

std::vector<Part> parse(StringRef text) { return Parser(text).parseAll(); }

} // namespace asap::runtime::templates
