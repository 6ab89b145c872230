#include "tools/input/Messages.h"

#include <array>

using namespace llvm;

namespace asap::input {

std::string Position::str() const {
  if (line == 0)
    return file;
  return (file + ":" + Twine(line) + ":" + Twine(column)).str();
}

Position locate(StringRef path, StringRef text, size_t offset) {
  StringRef before = text.take_front(offset);
  return {path.str(), static_cast<unsigned>(before.count('\n') + 1),
          static_cast<unsigned>(offset - before.rfind('\n'))};
}

std::string Message::str() const {
  constexpr std::array names = {"note", "warning", "error"};
  return position.str() + ": " + names[static_cast<int>(severity)] + ": " +
         text;
}

void Messages::add(Severity severity, const Position &at, const Twine &text) {
  errorCount += severity == Severity::Error;
  if (errorCount <= maxErrors)
    messages.push_back({severity, at, text.str()});
  else if (severity == Severity::Error && errorCount == maxErrors + 1)
    messages.push_back({Severity::Note, at, "further errors are not shown"});
}

bool Messages::tryOrSkip(function_ref<void()> read) {
  Messages earlier = std::exchange(*this, {});
  read();
  std::vector<Message> reported =
      std::exchange(*this, std::move(earlier)).take();
  auto error = find_if(reported, [](const Message &message) {
    return message.severity == Severity::Error;
  });
  if (error != reported.end()) {
    add(Severity::Warning, error->position, "skipped: " + error->text);
    return false;
  }
  for (const auto &[severity, position, text] : reported)
    add(severity, position, text);
  return true;
}

} // namespace asap::input
