// The `asap` executable: picks a command, parses its flags and runs it.

#include "dialects/support/Text.h"
#include "tools/asap/Command.h"
#include "tools/support/OutOfMemory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace asap;
using namespace llvm;

LogicalResult asap::reportPlaced(const Twine &line) {
  errs() << line << '\n';
  return failure();
}

LogicalResult asap::reportFailure(const Twine &message) {
  return reportPlaced("asap: error: " + message);
}

namespace {
enum class ExitStatus { Success = 0, Failure = 1, WrongUsage = 2 };

struct CommandInfo {
  StringRef name, operands, summary;
  std::unique_ptr<Command> (*create)();
};

constexpr CommandInfo commands[] = {
#define ASAP_COMMAND(Id, name, operands, summary)                              \
  {name, operands, summary, create##Id##Command},
#include "tools/asap/Commands.def"
};

void printOverview(raw_ostream &os) {
  os << "ASAP plans a whole workload of queries at once.\n\n"
        "Usage: asap COMMAND [FLAG...]\n\nCommands:\n";
  for (const CommandInfo &info : commands)
    os << "  " << left_justify(info.name, 10) << info.summary << '\n';
  os << "\n'asap COMMAND --help' describes a command, and 'asap --version' "
        "prints the version.\n";
}

ExitStatus reportUsage(const Twine &problem, const Twine &program) {
  (void)reportFailure(problem);
  errs() << "See '" << program << " --help'.\n";
  return ExitStatus::WrongUsage;
}

ExitStatus printVersion() {
  outs() << "asap " ASAP_VERSION "\n";
  return ExitStatus::Success;
}

ExitStatus runCommand(const CommandInfo &info, ArrayRef<StringRef> arguments) {
  std::unique_ptr<Command> command = info.create();
  Flags flags;
  command->addFlags(flags);

  ArrayRef<StringRef> options =
      arguments.take_until([](StringRef argument) { return argument == "--"; });
  if (is_contained(options, "--help") || is_contained(options, "-h")) {
    outs() << info.summary << ".\n\nUsage: asap " << info.name << " [FLAG...] "
           << info.operands << "\n\nFlags:\n";
    flags.printHelp(outs());
    return ExitStatus::Success;
  }
  if (is_contained(options, "--version"))
    return printVersion();

  Usage usage =
      flags.parse(arguments).and_then([&] { return command->checkUsage(); });
  if (!usage)
    return reportUsage(usage.error(), "asap " + info.name);
  return failed(command->run()) ? ExitStatus::Failure : ExitStatus::Success;
}

/// The last of `words` is the one being typed.
Completions complete(ArrayRef<StringRef> words) {
  StringRef word = words.consume_back();
  Completions result;
  bool wantsCommand = words.empty() || words.equals({"help"});
  for (const CommandInfo &info : commands) {
    if (wantsCommand && info.name.starts_with(word))
      result.words.push_back({info.name.str(), info.summary.str()});
    if (!wantsCommand && info.name == words.front()) {
      std::unique_ptr<Command> command = info.create();
      Flags flags;
      command->addFlags(flags);
      return flags.complete(words.drop_front(), word);
    }
  }
  for (StringRef flag : {"--help", "--version"})
    if (words.empty() && !word.empty() && flag.starts_with(word))
      result.words.push_back({flag.str(), ""});
  return result;
}

/// For the scripts in completion/: `files` or `words`, and then a line for each
/// word, with a tab before its help.
ExitStatus printCompletions(const Completions &completions) {
  outs() << (completions.files ? "files\n" : "words\n");
  for (const auto &[text, help] : completions.words)
    outs() << text << '\t' << help << '\n';
  return ExitStatus::Success;
}

ExitStatus dispatch(ArrayRef<StringRef> arguments) {
  if (arguments.empty()) {
    printOverview(errs());
    return ExitStatus::WrongUsage;
  }
  StringRef first = arguments.consume_front();
  if (first == "--version")
    return printVersion();
  if (first == "--complete" && !arguments.empty())
    return printCompletions(complete(arguments));
  if (first == "help" && !arguments.empty())
    return dispatch({arguments.front(), "--help"});
  if (first == "--help" || first == "-h" || first == "help") {
    printOverview(outs());
    return ExitStatus::Success;
  }

  std::vector<StringRef> names;
  for (const CommandInfo &info : commands) {
    if (info.name == first)
      return runCommand(info, arguments);
    names.push_back(info.name);
  }
  if (first.starts_with("-"))
    return reportUsage("expected a command before " + quote(first), "asap");
  return reportUsage(
      "unknown command " + quote(first) + "; " + suggest(first, names), "asap");
}
} // namespace

int main(int argc, char **argv) {
  exitWhenOutOfMemory("asap");
  ExitStatus status = dispatch(std::vector<StringRef>(argv + 1, argv + argc));
  outs().flush();
  if (outs().has_error()) {
    status = ExitStatus::Failure;
    (void)reportFailure("cannot write to standard output: " +
                        outs().error().message());
    outs().clear_error();
  }
  return static_cast<int>(status);
}
