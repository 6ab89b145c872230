#include "tools/server/state/Evaluation.h"

#include "tools/runtime/math/EvaluationError.h"
#include "tools/runtime/math/Quantiles.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace asap::server {
namespace {

using Element = runtime::Evaluation::Element;
using upstream::ResultType;

/// Prometheus refuses a range query of more steps.
constexpr size_t maxAskedSteps = 11'000;
/// What an evaluator keeps of each label set.
constexpr size_t bytesForLabelSet = 400;
constexpr int evaluatorsEach = 8;

tl::unexpected<Forward> forward(std::string_view reason) {
  return tl::unexpected(Forward{reason});
}

/// A superset of the times at which an input is read.
Steps stepsBeneath(Steps steps, llvm::ArrayRef<TimeChange> path) {
  for (const TimeChange &change : path) {
    steps.start -= change.offset;
    if (!change.step || steps.count == 0)
      continue;
    int64_t first = -floorToMultiple(change.length - steps.start, change.step);
    int64_t last = floorToMultiple(steps.last(), change.step);
    steps = {first, change.step, size_t((last - first) / change.step + 1)};
  }
  return steps;
}

/// Whether a row that was left out has the value of one that was picked. Which
/// of them Prometheus picks depends on the order in which it stores them.
bool hasTie(const Frame &all, const std::vector<Element> &picked) {
  auto keyOf = [](double value) {
    return std::bit_cast<uint64_t>(std::isnan(value) ? NAN : value + 0.0);
  };
  std::unordered_map<uint64_t, int64_t> counts;
  for (const Element &element : picked)
    ++counts[keyOf(element.value)];
  return llvm::any_of(all.values, [&](double value) {
    auto found = counts.find(keyOf(value));
    return found != counts.end() && --found->second < 0;
  });
}

} // namespace

bool remarksOnValues(const upstream::Reply &reply) {
  return !reply.warnings.empty() ||
         llvm::any_of(reply.infos, [](llvm::StringRef info) {
           return !info.contains("metric might not be a counter");
         });
}

Answered<Frames> Evaluation::evaluate(const Piece &piece, Steps steps) {
  if (steps.count == 0)
    return Frames();
  if (steps.count > link.options.maxPoints)
    return forward("uncovered");
  return std::visit([&](const auto &kind) { return evaluate(kind, steps); },
                    piece.kind);
}

Answered<Frames> Evaluation::evaluate(const Asked &asked, Steps steps) {
  std::map<LabelSet, upstream::Series> merged;
  upstream::Reply whole;
  for (size_t from = 0; from < steps.count; from += maxAskedSteps) {
    Steps page = steps.slice(from, std::min(from + maxAskedSteps, steps.count));
    auto reply =
        !request.step && steps.count == 1
            ? link.query(asked.text, page.start, ResultType::Vector)
            : link.queryRange(asked.text, page.start, page.last(), page.step);
    if (!reply)
      return forward("upstream");
    if (remarksOnValues(*reply))
      return forward("warnings");
    if (page.count == steps.count) {
      whole = std::move(*reply);
      break;
    }
    for (upstream::Series &series : reply->series) {
      upstream::Series &all = merged[series.labels];
      all.labels = std::move(series.labels);
      llvm::append_range(all.times, series.times);
      llvm::append_range(all.values, series.values);
      llvm::append_range(all.histograms, series.histograms);
    }
  }
  for (auto &[labels, series] : merged)
    whole.series.push_back(std::move(series));
  if (std::optional<Frames> frames = Frames::of(std::move(whole), steps))
    return std::move(*frames);
  return forward("histograms");
}

Answered<Frames> Evaluation::evaluate(const Computed &computed,
                                      Steps steps) try {
  std::vector<std::pair<Steps, Frames>> inputs;
  for (const Computed::Input &input : computed.inputs) {
    Steps needed = stepsBeneath(steps, input.path);
    Answered<Frames> given = evaluate(*input.piece, needed);
    if (!given)
      return given;
    inputs.emplace_back(needed, std::move(*given));
  }
  auto supply = [&](size_t input, const runtime::Moment &at) {
    const auto &[times, given] = inputs[input];
    std::optional<size_t> index = times.find(at.time);
    if (!index)
      throw runtime::ReplayError("an input is read at an unforeseen time");
    const Frame &frame = *given.frames[*index];
    std::vector<Element> elements;
    elements.reserve(frame.series.size());
    for (auto [id, value] : llvm::zip_equal(frame.series, frame.values))
      elements.push_back({given.series[id], value});
    return elements;
  };

  std::shared_ptr<runtime::Evaluator> evaluator;
  const runtime::Program *program = computed.program.get();
  for (int slot = 0; slot < evaluatorsEach && !evaluator; ++slot)
    evaluator = leftovers.evaluators.take({program, slot}).value_or(nullptr);
  if (!evaluator)
    evaluator = std::make_shared<runtime::Evaluator>(computed.program);
  static const runtime::Snapshot noSamples =
      runtime::Storage(runtime::Storage::Mode::Following).snapshot();
  evaluator->begin(
      computed.feed ? views.at(*computed.feed).snapshot : noSamples, supply);
  Frames result;
  // An evaluator gives one label set the same address throughout a request.
  llvm::DenseMap<const LabelSet *, uint32_t> places;
  size_t points = 0, repairedBefore = runtime::countRepairedBuckets();
  for (size_t index = 0; index < steps.count; ++index) {
    runtime::Evaluation rows = evaluator->evaluate(
        0, {steps[index], *request.start,
            request.step ? request.end : *request.start, request.step});
    points += rows.elements.size();
    if (rows.kind == runtime::Evaluation::Kind::Error ||
        points > link.options.maxPoints ||
        (computed.picksRows &&
         hasTie(*inputs[0].second.frames[index], rows.elements)))
      return forward("failed");
    if (runtime::countRepairedBuckets() != repairedBefore)
      return forward("warnings");
    Frame frame;
    frame.series.reserve(rows.elements.size());
    frame.values.reserve(rows.elements.size());
    for (const Element &element : rows.elements) {
      auto [place, isNew] =
          places.try_emplace(element.labels.get(), result.series.size());
      if (isNew)
        result.series.push_back(element.labels);
      frame.series.push_back(place->second);
      frame.values.push_back(element.value);
    }
    result.frames.push_back(std::make_shared<const Frame>(std::move(frame)));
  }
  evaluator->end();
  size_t bytes = (evaluator->context().labels.size() + 100) * bytesForLabelSet;
  int slot = 0;
  while (slot + 1 < evaluatorsEach &&
         leftovers.evaluators.peek({program, slot}))
    ++slot;
  leftovers.evaluators.put({program, slot}, std::move(evaluator), bytes);
  return result;
} catch (const runtime::NotCovered &) {
  return forward("uncovered");
} catch (const runtime::ReplayError &) {
  return forward("failed");
}

} // namespace asap::server
