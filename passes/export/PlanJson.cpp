#include "passes/export/PlanJson.h"

#include "dialects/asap/Windows.h"
#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/asap/coverage/Coverage.h"
#include "dialects/pre/Rollups.h"
#include "passes/export/JsonParts.h"
#include "passes/select/Predictions.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace asap {
namespace {

constexpr int formatVersion = 1;
/// For a value that no query with an error target reads.
constexpr double defaultFailure = 0.01;

StringRef roleOf(OpOperand &operand) {
  Operation *op = operand.getOwner();
  size_t index = operand.getOperandNumber();
  if (op->hasTrait<OpTrait::NOperands<2>::Impl>())
    return index == 0 ? "left" : "right";
  size_t scalars = cast<OperatorOpInterface>(op).getScalarOperands().size();
  return index + scalars < op->getNumOperands() ? "input" : "scalar_ref";
}

bool holdsState(Value value) {
  return pre::schemaOf(value).getKind() == pre::ResultKind::State;
}

class PlanWriter {
public:
  PlanWriter(ModuleOp module, raw_ostream &os)
      : module(module), out(os), accuracy(module) {
    for (Operation &op : module.getOps()) {
      if (op.getNumResults() != 1)
        continue;
      ids.insert({&op, ids.size()});
      if (isa<SummaryEstimateOp>(op) ||
          llvm::any_of(op.getOperands(),
                       [&](Value input) { return estimated.contains(input); }))
        estimated.insert(op.getResult(0));
    }
    for (Operation &op : llvm::reverse(*module.getBody()))
      passFailureDown(&op);
  }

  void write() {
    out.object([&] {
      out.attribute("version", formatVersion);
      out.attributeArray("queries", [&] {
        for (auto query : module.getOps<pre::QueryOp>())
          out.object([&] { writeQuery(query); });
      });
      out.attributeArray("nodes", [&] {
        for (auto &entry : ids)
          out.object([&] { writeNode(entry.first); });
      });
      out.attributeArray("edges", [&] {
        for (auto &entry : ids)
          for (OpOperand &operand : entry.first->getOpOperands())
            out.object([&] { writeEdge(operand); });
      });
      out.attributeArray("sources", [&] {
        for (auto source : module.getOps<pre::SourceOp>())
          out.object([&] {
            out.writeText("name", source.getSymName());
            out.writeAttributes(source, {"sym_name"});
          });
      });
      for (auto deployment : module.getOps<pre::DeploymentOp>())
        out.attributeObject("deployment",
                            [&] { out.writeAttributes(deployment); });
      if (auto plans = module.getOps<PlanOp>(); !plans.empty())
        writeCost(*plans.begin());
    });
  }

private:
  /// A node's bound is stated at the least failure probability that any of its
  /// queries asks for.
  void passFailureDown(Operation *op) {
    double failure = failures.lookup_or(op, 1);
    if (auto query = dyn_cast<pre::QueryOp>(op);
        query && !query.getTarget().isExact())
      failure = query.getTarget().getFailure();
    for (Value input : op->getOperands()) {
      double &least =
          failures.try_emplace(input.getDefiningOp(), 1).first->second;
      least = std::min(least, failure);
    }
  }

  void writeGuarantee(Value value, double failure) {
    ErrorBound bound;
    if (estimated.contains(value))
      bound = accuracy.boundOf(value, failure < 1 ? failure : defaultFailure);
    if (!bound.isKnown())
      return out.attributeObject("guarantee", [&] {
        out.attribute("metric", "unknown");
        out.writeText("reason", bound.unknown);
      });
    out.write("guarantee", pre::AccuracyAttr::get(
                               value.getContext(), bound.metric, bound.error,
                               bound.failure, pre::Scope::Value, bound.evidence,
                               /*tolerant=*/false));
  }

  void writePrediction(Operation *op, StringRef attribute, StringRef key) {
    out.write(key, op->getAttrOfType<FloatAttr>(attribute));
  }

  void writeQuery(pre::QueryOp query) {
    out.writeText("name", query.getQueryName());
    out.writeText("text", query.getText().value_or(""));
    out.attribute("status", query.getInput() ? "planned" : "rejected");
    if (Value root = query.getInput()) {
      out.attribute("root", ids.lookup(root.getDefiningOp()));
      writePrediction(query, latencyAttrName, "latency_ms");
      writePrediction(query, baselineLatencyAttrName, "baseline_latency_ms");
      pre::AccuracyAttr target = query.getTarget();
      if (query.getGuarantee())
        out.writeGuarantee(query.getGuaranteeAttr(), isEstimatedTopK(root),
                           accuracy.provenanceOf(root, target));
      else
        writeGuarantee(root, target.isExact() ? 1 : target.getFailure());
    } else {
      out.writeText("reason", *query.getRejected());
    }
    out.write("notes", query.getNotesAttr());
    out.writeAttributes(
        query, {"query_name", "text", "rejected", "guarantee", "notes"});
  }

  void writeDataState(StringRef key, Value value) {
    out.attributeObject(key, [&] {
      out.attribute("timing", stringifyEnum(*timingOf(value.getDefiningOp())));
      out.attribute("data", holdsState(value) ? "summary_state" : "raw");
    });
  }

  void writeNode(Operation *op) {
    Value result = op->getResult(0);
    out.attribute("id", ids.lookup(op));
    out.attribute("op", op->getName().getStringRef());
    out.write("rule", op->getAttrOfType<StringAttr>(ruleAttrName));
    out.writeAttributes(op);
    out.writeSchema("schema", pre::schemaOf(result));
    if (FamilyAttr family = familyOf(result)) {
      out.writeFamily(family);
      out.attribute("guarantee", nullptr);
    } else {
      writeGuarantee(result, failures.lookup_or(op, 1));
    }
    writeDataState("output_state", result);

    out.attribute("timing", stringifyEnum(*timingOf(op)));
    auto stored = dyn_cast<MaterializeOp>(op);
    out.attribute("materialization",
                  stored ? materializationOf(stored) : "none");
    if (auto aggregate = dyn_cast<pre::AggregateOp>(op);
        aggregate && !pre::isRelation(aggregate) &&
        aggregate.getMeasure().picksRows())
      out.attribute("algorithm",
                    op->hasAttr(algorithmAttrName) ? "sort" : "heap");
    if (op->hasAttr(pre::rollsUpAttrName))
      out.attribute("rolls_up", true);
    if (!stored)
      return;
    out.attribute("medium", stored.getDisk() ? "disk" : "memory");
    out.write("retention_ms", stored.getRetentionAttr());
    writePrediction(op, bytesAttrName, "bytes");
  }

  /// How the reader's groups relate to those of the state that it reads.
  StringRef groupingOf(Value input, Operation *reader) {
    if (!holdsState(input))
      return "not_applicable";
    auto merge = dyn_cast<SummaryMergeOp>(reader);
    return merge && merge.getRollup() &&
                   coverage.of(input).reduction != coverage.of(merge).reduction
               ? "coarsened"
               : "identical";
  }

  /// How the time that the reader covers relates to that of its input.
  StringRef windowOf(Value input, Operation *reader) {
    if (buildsPanes(reader) && panesOf(input))
      return "whole_panes";
    if (reader->hasTrait<trait::MergesPanes>())
      return panesOf(input) ? "aligned_panes" : "raw_edges";
    if (!holdsState(input))
      return "not_applicable";
    if (workOf(reader) != WorkKind::MergingStates)
      return "identical";
    if (timesOf(input) == timesOf(reader->getResult(0)))
      return "identical";
    return isa<SummaryMergeOp>(reader) ? "part" : "difference";
  }

  Selection timesOf(Value state) {
    Coverage covered = coverage.of(state);
    Selection times;
    for (const Box &box : covered.selection)
      addBox(times, Box{{}, box.time}, covered.rows);
    llvm::sort(times, [](const Box &a, const Box &b) {
      return a.time.from < b.time.from;
    });
    return times;
  }

  void writeEdge(OpOperand &operand) {
    Value input = operand.get();
    Operation *reader = operand.getOwner();
    out.attribute("from", ids.lookup(input.getDefiningOp()));
    out.attribute("to", ids.lookup(reader));
    out.attribute("role", roleOf(operand));
    out.attribute("operand", operand.getOperandNumber());
    out.writeSchema("schema", pre::schemaOf(input));
    writeDataState("data_state", input);
    out.attribute("grouping", groupingOf(input, reader));
    out.attribute("window", windowOf(input, reader));
  }

  void writeCost(PlanOp plan) {
    out.attributeObject("cost", [&] {
      out.write("plan", plan.getCostAttr());
      out.write("baseline", plan.getBaselineAttr());
      out.write("lower_bound", plan.getLowerBoundAttr());
      out.write("usage", plan.getUsage());
      out.write("baseline_usage", plan.getBaselineUsage());
      out.write("front", plan->getAttrOfType<ArrayAttr>(frontAttrName));
    });
    out.write("assumptions", plan.getAssumptions());
  }

  ModuleOp module;
  JsonWriter out;
  GuaranteeAnalysis accuracy;
  CoverageAnalysis coverage;
  llvm::MapVector<Operation *, int64_t> ids;
  /// The values that an estimate feeds.
  DenseSet<Value> estimated;
  DenseMap<Operation *, double> failures;
};

LogicalResult verifyTimed(Operation *op) {
  if (isa<ChoiceOp>(op))
    return emitError(
        op->getLoc(),
        "only a finished plan can be exported: run --select first");
  if (!timingOf(op))
    return emitError(op->getLoc())
           << op->getName().getStringRef()
           << " has no timing, and only a finished plan can be exported: run "
              "--select or --assign-timing first";
  if (auto stored = dyn_cast<MaterializeOp>(op);
      stored && timingOf(op) != stored.getTiming())
    return emitError(op->getLoc(), "asap.materialize stores at ")
           << stringifyEnum(stored.getTiming())
           << " time, but is timed otherwise";
  if (isa<SummaryAggOp, MaintainPopulationOp>(op) &&
      timingOf(op) == Timing::Ingestion &&
      llvm::none_of(op->getUsers(), [](Operation *user) {
        return isa<MaterializeOp>(user) && timingOf(user) == Timing::Ingestion;
      }))
    return emitError(op->getLoc())
           << op->getName().getStringRef()
           << " is timed at ingestion, but its state is not stored there";
  return success();
}

} // namespace

LogicalResult exportJson(ModuleOp plan, raw_ostream &os) {
  for (Operation &op : plan.getOps())
    if (op.getNumResults() == 1 && failed(verifyTimed(&op)))
      return failure();
  PlanWriter(plan, os).write();
  os << '\n';
  return success();
}

} // namespace asap
