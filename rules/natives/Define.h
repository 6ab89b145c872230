// Turns a C++ function into a native. Each file of this folder lists the
// natives of one topic. A rule may pass any attribute or op: given the wrong
// kind, a constraint does not match, and a rewrite reports an error.

#ifndef ASAP_RULES_NATIVES_DEFINE_H
#define ASAP_RULES_NATIVES_DEFINE_H

#include "rules/engine/Match.h"
#include "rules/engine/Natives.h"
#include "llvm/ADT/StringExtras.h"

namespace asap {

std::vector<Native> basicNatives();
std::vector<Native> columnNatives();
std::vector<Native> conditionNatives();
std::vector<Native> countNatives();
std::vector<Native> joinNatives();
std::vector<Native> keyNatives();
std::vector<Native> regroupingNatives();
std::vector<Native> latestRowNatives();
std::vector<Native> momentNatives();
std::vector<Native> frequencyNatives();
std::vector<Native> rankingNatives();
std::vector<Native> trailingNatives();
std::vector<Native> measureNatives();
std::vector<Native> itemNatives();
std::vector<Native> lookupNatives();
std::vector<Native> sharingNatives();
std::vector<Native> donorNatives();
std::vector<Native> unionNatives();
std::vector<Native> partNatives();
std::vector<Native> populationNatives();
std::vector<Native> windowNatives();
std::vector<Native> windowFormNatives();
std::vector<Native> boundaryNatives();
std::vector<Native> storeNatives();
std::vector<Native> tablePaneNatives();

/// What PDL passes for a parameter of type `T`, which may name one kind of
/// attribute or op.
template <typename T>
using Passed =
    std::conditional_t<std::is_base_of_v<mlir::Attribute, T>, mlir::Attribute,
                       std::conditional_t<std::is_base_of_v<mlir::OpState, T>,
                                          mlir::Operation *, T>>;

template <typename T>
constexpr const char *pdllName =
    std::is_same_v<Passed<T>, mlir::Operation *> ? "Op"
    : std::is_same_v<Passed<T>, mlir::Attribute> ? "Attr"
    : std::is_same_v<T, mlir::Value>             ? "Value"
                                                 : "ValueRange";

template <typename T>
bool isPassedAs(mlir::PDLValue value) {
  if constexpr (std::is_same_v<T, Passed<T>>)
    return bool(value);
  else
    return value && llvm::isa<T>(value.cast<Passed<T>>());
}

template <typename T>
T unwrap(mlir::PDLValue value) {
  if constexpr (std::is_same_v<T, Passed<T>>)
    return value.cast<T>();
  else
    return llvm::cast<T>(value.cast<Passed<T>>());
}

/// Derives the native's PDLL signature from `function`. A constraint fails by
/// returning false or null. A rewrite cannot fail: if it returns a null
/// attribute, the op that is built lacks that attribute.
template <typename Result, typename... Arguments>
Native define(llvm::StringRef name, Native::Kind kind,
              Result (*function)(Match &, Arguments...)) {
  constexpr bool hasResult =
      !std::is_void_v<Result> && !std::is_same_v<Result, bool>;
  std::string signature =
      "(" +
      llvm::join(llvm::ArrayRef<llvm::StringRef>{pdllName<Arguments>...},
                 ", ") +
      ")";
  if (hasResult)
    signature += std::string(" -> ") + pdllName<Result>;

  auto call = [=](mlir::PatternRewriter &rewriter, mlir::PDLResultList &results,
                  llvm::ArrayRef<mlir::PDLValue> values) {
    auto &match = static_cast<Match &>(rewriter);
    // PDL may ask a constraint before it has checked that an attribute is
    // there. It aborts if a rewrite fails, so a rewrite is skipped instead.
    const mlir::PDLValue *next = values.begin();
    bool runs = (isPassedAs<Arguments>(*next++) && ...);
    if (kind == Native::Rewrite) {
      bool isSound = match.verifyBuilt();
      if (isSound && !runs)
        match.rejectArguments(name);
      runs &= isSound;
    }
    auto apply = [&] {
      next = values.begin();
      // Braces evaluate in order.
      return std::apply(function, std::tuple<Match &, Arguments...>{
                                      match, unwrap<Arguments>(*next++)...});
    };
    bool holds = runs;
    if constexpr (std::is_void_v<Result>) {
      if (runs)
        apply();
    } else if constexpr (!hasResult) {
      holds = runs && apply();
    } else if constexpr (std::is_convertible_v<Result, mlir::ValueRange> &&
                         !std::is_same_v<Result, mlir::Value>) {
      results.push_back(mlir::ValueRange(runs ? apply() : Result()));
    } else {
      Result result = runs ? apply() : Result();
      holds = bool(result);
      if constexpr (std::is_same_v<Result, mlir::Value>) {
        if (!holds && kind == Native::Rewrite) {
          if (runs)
            match.rejectArguments(name);
          result = match.standIn();
        }
      }
      results.push_back(Passed<Result>(result));
    }
    return llvm::success(holds || kind == Native::Rewrite);
  };
  return {name, kind, signature, call};
}

} // namespace asap

#endif // ASAP_RULES_NATIVES_DEFINE_H
