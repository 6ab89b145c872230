#include "tools/runtime/math/MixedOperators.h"

#include "tools/runtime/histogram/Arithmetic.h"
#include "tools/runtime/histogram/Statistics.h"

namespace asap::runtime {
namespace {
using Answer = std::optional<SampleValue>;
using Operand = const SampleValue &;

template <auto Combine>
Answer combine(Operand a, Operand b, Semantics semantics) {
  if (!a.histogram || !b.histogram)
    return std::nullopt;
  Histogram result = *a.histogram;
  return Combine(result, *b.histogram, semantics) ? Answer(std::move(result))
                                                  : std::nullopt;
}

template <bool WantsEqual>
Answer compare(Operand a, Operand b, Semantics) {
  if (!a.histogram || !b.histogram)
    return std::nullopt;
  return double(isEqual(*a.histogram, *b.histogram) == WantsEqual);
}

template <auto Scale>
Answer scale(Operand a, Operand b, Semantics) {
  if (b.histogram)
    return std::nullopt;
  Histogram result = *a.histogram;
  Scale(result, b.value);
  return result;
}

Answer product(Operand a, Operand b, Semantics semantics) {
  return a.histogram ? scale<multiply>(a, b, semantics)
                     : scale<multiply>(b, a, semantics);
}

template <auto Keep>
Answer trim(Operand a, Operand b, Semantics) {
  return b.histogram ? std::nullopt : Answer(Keep(*a.histogram, b.value));
}

constexpr std::pair<std::string_view, MixedOperator> operators[] = {
    {"add", combine<add>},
    {"sub", combine<subtract>},
    {"mul", product},
    {"div", scale<divide>},
    {"eq", compare<true>},
    {"ne", compare<false>},
    {"trim_upper", trim<keepBelow>},
    {"trim_lower", trim<keepAbove>}};
} // namespace

MixedOperator findMixedOperator(std::string_view name) {
  for (auto [known, function] : operators)
    if (known == name)
      return function;
  return [](Operand, Operand, Semantics) { return Answer(); };
}

} // namespace asap::runtime
