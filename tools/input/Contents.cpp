#include "tools/input/Contents.h"

#include "dialects/IRLimits.h"
#include "tools/input/Classifier.h"
#include "tools/input/Limits.h"
#include "tools/input/QueryLog.h"
#include "tools/support/InputFiles.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace asap::input {

static std::string getExtension(StringRef path) {
  return sys::path::extension(path).lower();
}

static bool hasLogExtension(StringRef path) {
  return is_contained<StringRef>({".log", ".jsonl", ".ndjson"},
                                 getExtension(path));
}

bool hasInputExtension(StringRef path) {
  return hasLogExtension(path) ||
         is_contained<StringRef>(
             {".yaml", ".yml", ".json", ".rules", ".mlir", ".sql"},
             getExtension(path));
}

/// For pipes, which have no extension to go by.
static bool looksLikeIR(StringRef text) {
  return any_of(split(text, '\n'), [](StringRef line) {
    line = line.ltrim();
    return line.starts_with("pre.query ") || line.starts_with("pre.source ") ||
           line.starts_with("pre.deployment ") ||
           line.starts_with("\"pre.query\"(");
  });
}

static void readText(const std::string &name, StringRef text, bool isNamed,
                     Contents &contents, Messages &messages) {
  std::string extension = getExtension(name);
  StringRef bare = text;
  bare.consume_front("\xEF\xBB\xBF");
  bool isIR = extension == ".mlir" || (extension.empty() && looksLikeIR(bare));
  bool isSql = extension == ".sql" || (extension.empty() && looksLikeSql(bare));
  if (size_t limit = isIR ? maxIRBytes : maxTextBytes; text.size() > limit)
    messages.error({name}, "cannot read it: " + describeSizeLimit(limit));
  else if (!isIR && !isSql)
    Classifier(isNamed, contents, messages).read(name, text);
  else if (hasUTF16ByteOrderMark(ArrayRef(bare.data(), bare.size())))
    messages.error({name, 1, 1}, "the file is UTF-16; save it as UTF-8");
  else if (isSql)
    contents.sql = readSqlFile(name, bare, messages);
  else if (!isNamed && !looksLikeIR(bare))
    messages.add(Severity::Note, {name},
                 "skipped IR with no query, source or deployment");
  else if (std::optional<IRExcess> excess = findIRExcess(bare))
    messages.error({name, excess->line, excess->column}, excess->cause);
  else
    contents.ir = {name, bare.str()};
}

/// A query log may be of any length, so the start of a file decides whether the
/// rest is kept or streamed.
static void readPath(const std::string &path, bool isNamed, QueryLogs &logs,
                     Contents &contents, Messages &messages) {
  std::string name = path == "-" ? "<stdin>" : path, text;
  std::string extension = getExtension(path);
  size_t limit =
      extension == ".mlir" || extension.empty() ? maxIRBytes : maxTextBytes;
  // Nobody expects a note on each of a folder's other logs.
  bool mustBeLog = !isNamed && hasLogExtension(path);
  std::optional<bool> isLog;
  auto decide = [&] {
    isLog = QueryLogs::isLog(text);
    if (*isLog) {
      logs.open(name);
      logs.take(text);
    }
  };
  std::error_code error = readInPieces(path, [&](StringRef piece) {
    if (isLog == true) {
      logs.take(piece);
      return true;
    }
    text += piece;
    if (!isLog && text.size() >= maxLogLineBytes)
      decide();
    return isLog != false || (!mustBeLog && text.size() <= limit);
  });
  if (error)
    return messages.error({name}, "cannot read it: " + error.message());
  if (!isLog)
    decide();
  if (*isLog)
    logs.close(messages);
  else if (mustBeLog)
    contents.mayBeOutput = true;
  else
    readText(name, text, isNamed, contents, messages);
}

Contents readContents(StringRef path, bool isNamed, QueryLogs &logs,
                      Messages &messages) {
  Contents contents;
  auto read = [&] { readPath(path.str(), isNamed, logs, contents, messages); };
  bool isSkipped = false;
  if (isNamed)
    read();
  else
    isSkipped = !messages.tryOrSkip(read);
  // A plan that was written into its own input folder may be written again.
  if (!contents.mayBeOutput)
    protectInput(path.str());
  if (isSkipped)
    return {};
  return contents;
}

} // namespace asap::input
