#include "tools/runtime/templates/Formats.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "dialects/support/Time.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/ScopedPrinter.h>
#include <re2/re2.h>

#include <cmath>

using llvm::StringRef;

namespace asap::runtime::templates {

/// `verb` is all of `%5.2f`. Only what C and Go write alike is supported.
static std::string formatOne(const std::string &verb, const Value &value) {
  static const RE2 ofWhole(R"(%[-+0 ]*\d{0,2}d)"),
      ofReal(R"(%[-+0 ]*\d{0,2}(\.\d{0,2})?[efE]|%[-+0 ]*\d{0,2}\.\d{1,2}g)"),
      unpadded(R"(%(\.\d*)?[efgE])");
  const auto *real = std::get_if<double>(&value);
  if (verb == "%v" || (real && verb == "%g") ||
      (verb == "%s" && std::holds_alternative<std::string>(value)) ||
      (real && !std::isfinite(*real) && RE2::FullMatch(verb, unpadded)))
    return print(value);
  if (real && std::isfinite(*real) && RE2::FullMatch(verb, ofReal))
    return llvm::to_string(llvm::format(verb.c_str(), *real));
  if (const auto *whole = std::get_if<int64_t>(&value);
      whole && RE2::FullMatch(verb, ofWhole))
    return llvm::to_string(llvm::format(replaceAll(verb, "d", "lld").c_str(),
                                        static_cast<long long>(*whole)));
  throw TemplateError("printf's " + quote(verb) + " is not supported for " +
                      quote(print(value)));
}

std::string formatAsPrintf(StringRef format, llvm::ArrayRef<Value> arguments) {
  std::string text;
  size_t used = 0;
  while (true) {
    size_t start = format.find('%');
    text += format.take_front(start);
    if (start == StringRef::npos)
      break;
    size_t end = std::min(
        format.find_first_not_of("+- #.0123456789", start + 1), format.size());
    std::string verb = format.slice(start, end + 1).str();
    format = format.substr(end + 1);
    if (verb == "%%")
      text += '%';
    else if (used++ < arguments.size())
      text += formatOne(verb, arguments[used - 1]);
  }
  if (used != arguments.size())
    throw TemplateError("printf needs one argument for each verb");
  return text;
}

static std::string fourDigits(double value) { return formatOne("%.4g", value); }

/// Divides by `base` until the number is below it.
static std::string scaleDown(double value, double base, StringRef suffix) {
  std::string prefix;
  for (char next : StringRef("kMGTPEZY")) {
    if (!std::isfinite(value) || std::abs(value) < base)
      break;
    prefix = next + suffix.str();
    value /= base;
  }
  return fourDigits(value) + prefix;
}

std::string humanize(double value) {
  if (value == 0 || !(std::abs(value) < 1))
    return scaleDown(value, 1000, "");
  std::string prefix;
  for (char next : StringRef("munpfazy")) {
    if (std::abs(value) >= 1)
      break;
    prefix = next;
    value *= 1000;
  }
  return fourDigits(value) + prefix;
}

std::string humanize1024(double value) { return scaleDown(value, 1024, "i"); }

std::string humanizePercentage(double ratio) {
  return fourDigits(ratio * 100) + "%";
}

std::string humanizeDuration(double seconds) {
  if (!std::isfinite(seconds))
    return fourDigits(seconds);
  if (std::abs(seconds) < 60)
    return humanize(seconds) + "s";
  if (std::abs(seconds) >= 0x1p63)
    throw TemplateError("the duration " + formatAsGo(seconds) + " is too long");
  auto whole = int64_t(std::abs(seconds));
  std::string text = seconds < 0 ? "-" : "";
  if (whole >= 86400)
    text += llvm::formatv("{0}d ", whole / 86400);
  if (whole >= 3600)
    text += llvm::formatv("{0}h ", whole / 3600 % 24);
  return text + llvm::formatv("{0}m {1}s", whole / 60 % 60, whole % 60).str();
}

std::string humanizeTimestamp(double seconds) {
  if (!std::isfinite(seconds))
    return fourDigits(seconds);
  double nanoseconds = seconds * 1e9;
  if (std::abs(nanoseconds) >= 0x1p63)
    throw TemplateError(formatAsGo(seconds) + " is not a time");
  std::string time = formatTime(int64_t(nanoseconds) / 1'000'000);
  StringRef digits = StringRef(time).drop_back();
  return replaceAll(digits.contains('.') ? digits.rtrim('0') : digits, "T",
                    " ") +
         " +0000 UTC";
}

} // namespace asap::runtime::templates
