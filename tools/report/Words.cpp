#include "tools/report/Words.h"

#include "dialects/asap/accuracy/Guarantee.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace mlir;

namespace asap::words {

using llvm::formatv;

static std::string percent(double share) { return fixed(100 * share, 6) + "%"; }

/// Rounded up to three digits, to read as 0.985% and not 0.984826%.
static std::string percentUp(double share) {
  double scale =
      share > 0 ? std::pow(10, 2 - std::floor(std::log10(share))) : 1;
  return percent(std::ceil(share * scale - 1e-9) / scale);
}

/// The least and greatest rank that the query's estimate may have.
static std::optional<std::pair<double, double>> ranksOf(pre::QueryOp query) {
  StatisticAttr statistic = statisticOf(answerOf(query.getInput()));
  pre::AccuracyAttr bound = query.getGuaranteeAttr();
  if (bound.getMetric() != ErrorMetric::Rank || !statistic ||
      statistic.getName() != "quantile")
    return std::nullopt;
  double q = statistic.getArguments()[0];
  // Rounded outwards, to read as p98 and not p98.0034.
  double error = std::ceil(bound.getError() * 1e4 - 1e-9) / 1e4;
  return std::pair(q - error, q + error);
}

static std::string shareOfNorm(pre::QueryOp query) {
  pre::AccuracyAttr bound = query.getGuaranteeAttr();
  // Rounded up, to read as 1% and not 0.99871%.
  double error = std::ceil(bound.getError() * 1e4 - 1e-9) / 1e4;
  StringRef norm = bound.getMetric() == ErrorMetric::L1 ? "total" : "L2 norm";
  if (!isEstimatedTopK(query.getInput()))
    return formatv("within {0} of the {1} over all items", percent(error),
                   norm);
  return formatv("each score within {0} of its group's {1}, and no omitted "
                 "item ahead of a returned one by over {2} of it",
                 percent(error), norm, percent(2 * error));
}

std::string guarantee(pre::QueryOp query) {
  pre::AccuracyAttr bound = query.getGuaranteeAttr();
  if (bound.isExact())
    return "exact";

  auto rank = [](double q) {
    return "p" + fixed(100 * std::clamp(q, 0.0, 1.0), 4);
  };
  std::string text;
  if (auto ranks = ranksOf(query))
    text = "between the true " + rank(ranks->first) + " and " +
           rank(ranks->second);
  else if (bound.getMetric() == ErrorMetric::Relative)
    text = "within " + percentUp(bound.getError()) + " of the true value";
  else if (bound.getMetric() == ErrorMetric::L1 ||
           bound.getMetric() == ErrorMetric::L2)
    text = shareOfNorm(query);
  else
    text = formatv("{0} error at most {1}", nameOf(*bound.getMetric()),
                   number(bound.getError()));
  StringRef each =
      bound.getScope() == pre::Scope::Result ? " of results" : " of values";
  text += bound.getFailure() == 0
              ? ", always"
              : ", for " + percent(1 - bound.getFailure()) + each.str();
  if (bound.getEvidence() == Evidence::Measured)
    text += ", as measured";
  return text + (bound.getTolerant()
                     ? "; a comparison may go either way within that"
                     : "");
}

std::optional<std::string> caution(pre::QueryOp query) {
  auto ranks = ranksOf(query);
  if (!ranks || (ranks->first > 1e-9 && ranks->second < 1 - 1e-9))
    return std::nullopt;
  return "its rank error reaches the end of the distribution, so the answer "
         "may "
         "be an extreme value; ask for metric: relative to bound the value";
}

StringRef weaknessOf(ErrorMetric metric) {
  switch (metric) {
  case ErrorMetric::Rank:
    return "That bounds a quantile's rank, and not its value.";
  case ErrorMetric::L1:
    return "That error is a share of the total over all items.";
  case ErrorMetric::L2:
    return "That error is a share of the L2 norm over all items.";
  default:
    return "That error is in the value's own unit, however small the value.";
  }
}

} // namespace asap::words
