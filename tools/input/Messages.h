// What the readers have to say about their input, and where.

#ifndef ASAP_TOOLS_INPUT_MESSAGES_H
#define ASAP_TOOLS_INPUT_MESSAGES_H

#include "dialects/support/Text.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

#include <string>
#include <vector>

namespace asap::input {

/// Lines and columns count from 1. Line 0 stands for the whole file.
struct Position {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  /// `file:line:column`
  std::string str() const;
};

/// The place of the byte at `offset` in `text`, which the file `path` holds.
Position locate(llvm::StringRef path, llvm::StringRef text, size_t offset);

enum class Severity { Note, Warning, Error };

struct Message {
  Severity severity;
  Position position;
  std::string text;

  /// `file:line:column: error: text`
  std::string str() const;
};

/// Readers carry on after an error, so that one run shows several.
class Messages {
public:
  static constexpr unsigned maxErrors = 20;

  void add(Severity severity, const Position &at, const llvm::Twine &text);
  void error(const Position &at, const llvm::Twine &text) {
    add(Severity::Error, at, text);
  }
  /// Calls `read`, and returns whether it reported no error. If it did, its
  /// messages are replaced by one warning that says the input is skipped.
  bool tryOrSkip(llvm::function_ref<void()> read);
  unsigned getErrorCount() const { return errorCount; }
  std::vector<Message> take() { return std::move(messages); }

private:
  std::vector<Message> messages;
  unsigned errorCount = 0;
};

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_MESSAGES_H
