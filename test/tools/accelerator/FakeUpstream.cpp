#include "test/tools/accelerator/FakeUpstream.h"

#include "dialects/pre/Ops.h"
#include "passes/Planner.h"
#include "test/tools/accelerator/Workload.h"
#include "tools/runtime/Runtime.h"
#include "tools/runtime/data/MemorySource.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <set>

namespace asap::server {

using upstream::Failure, upstream::ResultType;

FakeUpstream::Result FakeUpstream::evaluate(const std::string &text,
                                            int64_t start, int64_t end,
                                            int64_t step) {
  std::lock_guard lock(mutex);
  mlir::OwningOpRef<mlir::ModuleOp> module =
      sharedPlanner().parse("pre.deployment prometheus_version \"" + version +
                                "\"\npre.query @q text promql \"0\"",
                            "request");
  pre::QueryOp op = *module->getOps<pre::QueryOp>().begin();
  op.setText(text);
  if (failed(sharedPlanner().lower(*module)) || op.getRejected())
    return tl::unexpected(Failure{Failure::Kind::Refused, "parse error", 400});

  MemorySource source;
  for (const auto &[labels, samples] : series)
    if (!samples.empty() && text.find(labels[0].second) != std::string::npos)
      source.assign(source.addSeries(labels),
                    {llvm::make_first_range(samples).begin(),
                     llvm::make_first_range(samples).end()},
                    {llvm::make_second_range(samples).begin(),
                     llvm::make_second_range(samples).end()});

  using Kind = runtime::Evaluation::Kind;
  std::map<LabelSet, upstream::Series> found;
  upstream::Reply reply;
  size_t samples = 0;
  bool hasFailed = false;
  auto collect = [&](const runtime::Evaluation &result) {
    hasFailed |= result.kind == Kind::Error;
    reply.type = step || result.kind == Kind::Matrix ? ResultType::Matrix
                 : result.kind == Kind::Scalar       ? ResultType::Scalar
                                                     : ResultType::Vector;
    for (const auto &element : result.elements) {
      found[*element.labels].times.push_back(result.time);
      found[*element.labels].values.push_back(element.value);
    }
    for (const auto &window : result.windows) {
      found[*window.labels] = {{}, window.times, window.values};
      samples += window.times.size();
    }
  };
  if (!runtime::replay(*module, source,
                       step ? runtime::Schedule::overRange(start, end, step)
                            : runtime::Schedule::atInstants({start}),
                       {collect}) ||
      hasFailed)
    return tl::unexpected(Failure{Failure::Kind::Refused, "it failed", 422});
  if (samples > maxSamples)
    return tl::unexpected(Failure{Failure::Kind::TooLarge, "too many", 422});
  for (auto &[labels, one] : found) {
    one.labels = labels;
    reply.series.push_back(std::move(one));
  }
  return reply;
}

FakeUpstream::Result FakeUpstream::serve(const std::string &text, int64_t start,
                                         int64_t end, int64_t step) {
  std::lock_guard lock(mutex);
  asked.emplace_back(text, step ? (end - start) / step + 1 : 1);
  Result result = evaluate(text, start, end, step);
  if (tamper)
    tamper(text, result);
  return result;
}

FakeUpstream::Result FakeUpstream::query(const std::string &text,
                                         std::optional<int64_t> time) {
  return serve(text, time.value_or(now), 0, 0);
}

FakeUpstream::Result FakeUpstream::queryRange(const std::string &text,
                                              int64_t start, int64_t end,
                                              int64_t step) {
  return serve(text, start, end, step);
}

tl::expected<upstream::Api::Document, Failure>
FakeUpstream::get(const std::string &path,
                  const upstream::Parameters &parameters) {
  std::lock_guard lock(mutex);
  llvm::json::Value data = "";
  if (path == "status/buildinfo") {
    data = llvm::json::Object{{"version", version}};
  } else if (path == "status/flags") {
    llvm::json::Object listed;
    for (const auto &[name, value] : flags)
      listed[name] = value;
    data = std::move(listed);
  } else if (path == "status/config") {
    data = llvm::json::Object{{"yaml", config}};
  } else if (path == "format_query") {
    if (version.starts_with("2") &&
        parameters[0].second.find("{\"") != std::string::npos)
      return tl::unexpected(
          Failure{Failure::Kind::Refused, "parse error", 400});
  } else {
    std::set<std::string> listed;
    for (const auto &[labels, samples] : series)
      for (const auto &[name, value] : labels)
        if (path == "labels" || path == "label/" + name + "/values")
          listed.insert(path == "labels" ? name : value);
    data = llvm::json::Array(listed);
  }
  return Document{llvm::formatv(
      "{0}", llvm::json::Value(llvm::json::Object{{"data", std::move(data)}}))};
}

} // namespace asap::server
