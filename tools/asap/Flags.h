// The flags of one command: parsing, help and completion. The registry behind
// llvm::cl is global, and would bring all of LLVM's options with it.

#ifndef ASAP_TOOLS_ASAP_FLAGS_H
#define ASAP_TOOLS_ASAP_FLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <functional>
#include <string>
#include <tl/expected.hpp>
#include <vector>

namespace asap {

/// Success, or a message that says what is wrong with the command line.
using Usage = tl::expected<void, std::string>;

/// What a shell may offer for a word that is being typed.
struct Completions {
  struct Word {
    std::string text, help;
  };
  std::vector<Word> words;
  bool files = false;
};

/// A flag's name includes its dashes. Each `target` receives the flag's value,
/// and must outlive `parse`.
class Flags {
public:
  using Handler = std::function<Usage(llvm::StringRef)>;
  enum class Times { Once, Many };

  /// `valueName` stands for the value in the help. A switch has none.
  /// Completion reads it too: it may list lower-case words between bars, and
  /// PATH, DIR and anything with FILE in it stand for the name of a file.
  void add(llvm::StringRef name, llvm::StringRef valueName,
           llvm::StringRef help, Handler handler, Times times = Times::Once);

  void addSwitch(llvm::StringRef name, llvm::StringRef help, bool &target);
  void addText(llvm::StringRef name, llvm::StringRef valueName,
               llvm::StringRef help, std::string &target);
  void addList(llvm::StringRef name, llvm::StringRef valueName,
               llvm::StringRef help, std::vector<std::string> &target);
  void addChoice(llvm::StringRef name, std::vector<llvm::StringRef> choices,
                 llvm::StringRef help, std::string &target);

  /// `parse` takes the text and returns a tl::expected with a string for error.
  template <typename T, typename Parse>
  void addParsed(llvm::StringRef name, llvm::StringRef valueName,
                 llvm::StringRef help, T &target, const Parse &parse) {
    add(name, valueName, help, [&target, parse](llvm::StringRef text) {
      return parse(text).map([&](const auto &value) { target = value; });
    });
  }

  /// Adds the flags of `others`. `given` receives the name of the last of them
  /// on the command line.
  void addAll(const Flags &others, std::string &given);

  void remove(llvm::StringRef name);

  /// Where the arguments that are not flags go. Without this they are errors.
  void setOperands(std::vector<std::string> &target) { operands = &target; }

  /// Takes `--flag value` and `--flag=value`. All after `--` are operands.
  Usage parse(llvm::ArrayRef<llvm::StringRef> arguments) const;
  void printHelp(llvm::raw_ostream &os) const;

  /// The completions of `word`, which follows the arguments `before`.
  Completions complete(llvm::ArrayRef<llvm::StringRef> before,
                       llvm::StringRef word) const;

private:
  struct Flag {
    std::string name, valueName, help;
    Handler handler;
    Times times;
  };

  /// Null if there is no such flag.
  const Flag *lookUp(llvm::StringRef name) const;
  std::string describeUnknown(llvm::StringRef name) const;

  std::vector<Flag> flags;
  std::vector<std::string> *operands = nullptr;
};

} // namespace asap

#endif // ASAP_TOOLS_ASAP_FLAGS_H
