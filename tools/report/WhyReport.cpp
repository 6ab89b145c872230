#include "tools/report/WhyReport.h"

#include "passes/select/Predictions.h"
#include "tools/report/Terminal.h"
#include "tools/report/Words.h"

using namespace mlir;

namespace asap {

using llvm::formatv;
using terminal::paragraph;

static std::string difference(double extra, const PlanCost &plan) {
  std::string sign = extra < 0 ? "-" : "+";
  if (std::abs(extra) <= 1e-9 * plan.cost)
    return "no better";
  if (plan.facts.model == pre::CostModelKind::Cluster || plan.cost == 0)
    return sign + plan.inGoalUnit(std::abs(extra));
  return sign + words::number(100 * std::abs(extra) / plan.cost) + "%";
}

Verdict verdictOn(const Candidate &candidate, const PlanCost &plan) {
  Verdict verdict;
  if (candidate.fate == Candidate::Chosen)
    verdict.outcome = "chosen";
  else if (candidate.fate != Candidate::Beaten)
    verdict.outcome = "refused";
  else
    verdict.outcome = difference(candidate.extraCost, plan);
  verdict.latency = candidate.fate == Candidate::Refused
                        ? "-"
                        : words::milliseconds(candidate.latencyMs);
  if (candidate.variants > 1)
    verdict.origin =
        formatv("{0} of {1:N} variants",
                candidate.fate == Candidate::Refused ? "one" : "the best",
                candidate.variants);
  if (!candidate.rules.empty())
    verdict.origin +=
        (verdict.origin.empty() ? "by " : ", by ") + candidate.rules;
  return verdict;
}

std::string summaryOf(pre::QueryOp query) {
  if (query.getRejected())
    return ("Not planned: " + *query.getRejected() + ".").str();
  return formatv(
      "One run takes {0}, against {1} as written. The answer is {2}.",
      words::milliseconds(predicted(query, latencyAttrName)),
      words::milliseconds(predicted(query, baselineLatencyAttrName)),
      words::guarantee(query));
}

std::vector<StringRef> otherNotes(pre::QueryOp query,
                                  const Explanation &explanation) {
  std::vector<StringRef> notes;
  if (query.getNotes())
    llvm::append_range(notes, query.getNotes()->getAsValueRange<StringAttr>());
  for (const Alternatives &alternatives : explanation)
    for (const Candidate &candidate : alternatives.candidates)
      std::erase(notes, StringRef(candidate.reason));
  return notes;
}

static void printCandidates(const Alternatives &alternatives,
                            const PlanCost &plan, WhyStyle style,
                            raw_ostream &os) {
  os << '\n';
  paragraph(os, "For ", alternatives.computation);
  auto columns = [&](StringRef outcome, StringRef latency) {
    return formatv("  {0,12}  ", outcome).str() +
           (style.showsLatency ? formatv("{0,8}  ", latency).str() : "");
  };
  os << columns("cost", "one run") << "candidate\n";
  for (const Candidate &candidate : alternatives.candidates) {
    auto [outcome, latency, origin] = verdictOn(candidate, plan);
    paragraph(os, columns(outcome, latency), candidate.what);
    for (const std::string &detail : {candidate.reason, origin})
      if (!detail.empty())
        paragraph(os, columns("", "") + "  ", detail);
  }
}

static void printQuery(pre::QueryOp query, const PlanCost &plan, WhyStyle style,
                       raw_ostream &os) {
  paragraph(os, "",
            (query.getQueryName() + ": " + query.getText().value_or("")).str());
  paragraph(os, "",
            style.summarize && query.getInput() ? style.summarize(query)
                                                : summaryOf(query));

  if (ArrayAttr obstacles = query.getObstaclesAttr()) {
    os << "It reads no stored state:\n";
    for (StringRef obstacle : obstacles.getAsValueRange<StringAttr>())
      paragraph(os, "  - ", obstacle);
  }

  Explanation explanation = explanationOf(query);
  if (query.getInput())
    paragraph(
        os, "",
        explanation.empty()
            ? "No rule offers another way to compute it."
            : "A candidate's cost is what it would add to the whole plan's " +
                  plan.inGoalUnit(plan.cost) + ", with the rest unchanged.");
  for (const Alternatives &alternatives : explanation)
    printCandidates(alternatives, plan, style, os);
  std::vector<StringRef> notes = otherNotes(query, explanation);
  if (!notes.empty())
    os << "\nPruned or passed over\n";
  for (StringRef note : notes)
    paragraph(os, "  - ", note);
}

void printWhy(ModuleOp module, ArrayRef<pre::QueryOp> queries, raw_ostream &os,
              WhyStyle style) {
  PlanCost plan(module);
  llvm::interleave(
      queries, os,
      [&](pre::QueryOp query) { printQuery(query, plan, style, os); }, "\n");
}

} // namespace asap
