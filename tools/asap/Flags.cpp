#include "tools/asap/Flags.h"

#include "tools/input/Field.h"
#include "tools/support/InputFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace asap {

void Flags::add(StringRef name, StringRef valueName, StringRef help,
                Handler handler, Times times) {
  flags.push_back(
      {name.str(), valueName.str(), help.str(), std::move(handler), times});
}

void Flags::addSwitch(StringRef name, StringRef help, bool &target) {
  auto set = [&target](StringRef) {
    target = true;
    return Usage();
  };
  add(name, "", help, set, Times::Many);
}

void Flags::addText(StringRef name, StringRef valueName, StringRef help,
                    std::string &target) {
  add(name, valueName, help, [&target](StringRef text) {
    target = text;
    return Usage();
  });
}

void Flags::addList(StringRef name, StringRef valueName, StringRef help,
                    std::vector<std::string> &target) {
  auto append = [&target](StringRef text) {
    target.push_back(text.str());
    return Usage();
  };
  add(name, valueName, help, append, Times::Many);
}

void Flags::addChoice(StringRef name, std::vector<StringRef> choices,
                      StringRef help, std::string &target) {
  std::string valueName = join(choices, "|");
  addParsed(name, valueName, help, target,
            [choices = std::move(choices)](StringRef text) {
              return input::parseChoice(text, choices).map([&](size_t) {
                return text.str();
              });
            });
}

void Flags::addAll(const Flags &others, std::string &given) {
  for (const Flag &flag : others.flags)
    flags.emplace_back(flag).handler = [&given, flag](StringRef text) {
      given = flag.name;
      return flag.handler(text);
    };
}

void Flags::remove(StringRef name) {
  std::erase_if(flags, [&](const Flag &flag) { return flag.name == name; });
}

const Flags::Flag *Flags::lookUp(StringRef name) const {
  auto found = std::ranges::find(flags, name.str(), &Flag::name);
  return found == flags.end() ? nullptr : &*found;
}

std::string Flags::describeUnknown(StringRef name) const {
  std::vector<StringRef> names = {"--help"};
  for (const Flag &flag : flags)
    names.push_back(flag.name);
  return "unknown flag " + quote(name) + didYouMean(findNearest(name, names));
}

static bool namesFile(StringRef valueName) {
  return valueName.contains("FILE") || valueName == "PATH" ||
         valueName == "DIR";
}

/// A flag that names a file reads it, unless it is `-o` or starts with
/// `--write-`.
static void protectNamedFile(StringRef name, StringRef valueName,
                             StringRef value) {
  if (namesFile(valueName) && name != "-o" && !name.starts_with("--write-"))
    protectInput(
        (valueName.starts_with("NAME=") ? value.split('=').second : value)
            .str());
}

Usage Flags::parse(ArrayRef<StringRef> arguments) const {
  StringSet<> seen;
  bool onlyOperands = false;
  while (!arguments.empty()) {
    StringRef argument = arguments.consume_front();
    if (onlyOperands || argument == "-" || !argument.starts_with("-")) {
      if (!operands || argument.empty())
        return tl::unexpected("unexpected argument " + quote(argument));
      operands->push_back(argument.str());
      continue;
    }
    if (argument == "--") {
      onlyOperands = true;
      continue;
    }

    auto [name, value] = argument.split('=');
    bool hasValue = name != argument;
    const Flag *flag = lookUp(name);
    if (!flag)
      return tl::unexpected(describeUnknown(name));
    if (!seen.insert(name).second && flag->times == Times::Once)
      return tl::unexpected(flag->name + " is given twice");
    if (flag->valueName.empty()) {
      if (hasValue)
        return tl::unexpected(flag->name + " takes no value");
    } else {
      // A value may start with a dash, as a query can, but is never a flag.
      if (!hasValue && !arguments.empty() &&
          !lookUp(arguments.front().split('=').first))
        value = arguments.consume_front();
      if (value.empty())
        return tl::unexpected(flag->name +
                              " needs a value: " + flag->valueName);
    }
    if (Usage usage = flag->handler(value); !usage)
      return tl::unexpected(flag->name + ": " + usage.error());
    protectNamedFile(name, flag->valueName, value);
  }
  return {};
}

void Flags::printHelp(raw_ostream &os) const {
  constexpr size_t helpColumn = 26;
  for (const Flag &flag : flags) {
    std::string form = "  " + flag.name + " " + flag.valueName;
    os << form;
    if (form.size() + 2 > helpColumn)
      (os << '\n').indent(helpColumn);
    else
      os.indent(helpColumn - form.size());
    os << flag.help << '\n';
  }
}

/// `lead` is what the shell's word has before the value.
static Completions completeValue(StringRef valueName, StringRef lead,
                                 StringRef value) {
  Completions result;
  for (StringRef form : split(valueName, '|')) {
    if (namesFile(form))
      result.files = true;
    else if (form.starts_with(value) && !form.empty() && isLower(form.front()))
      result.words.push_back({(lead + form).str(), ""});
  }
  return result;
}

Completions Flags::complete(ArrayRef<StringRef> before, StringRef word) const {
  Completions operand = {.files = operands != nullptr};
  if (is_contained(before, "--"))
    return operand;
  const Flag *last = before.empty() ? nullptr : lookUp(before.back());
  if (last && !last->valueName.empty())
    return completeValue(last->valueName, "", word);
  if (operands && !word.starts_with("-"))
    return operand;
  auto [name, value] = word.split('=');
  if (const Flag *flag = lookUp(name); flag && name != word)
    return completeValue(flag->valueName, word.drop_back(value.size()), value);

  Completions result;
  for (const Flag &flag : flags)
    if (StringRef(flag.name).starts_with(word))
      result.words.push_back({flag.name, flag.help});
  if (StringRef("--help").starts_with(word))
    result.words.push_back({"--help", "Describe this command"});
  return result;
}

} // namespace asap
