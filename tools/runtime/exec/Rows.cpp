#include "tools/runtime/exec/Rows.h"

#include "tools/runtime/math/EvaluationError.h"

namespace asap::runtime {

Compute<Vector> filterRows(VectorNode &input, Formula condition) {
  return [&input, condition = std::move(condition)](const Moment &at) {
    Shared<Vector> rows = input.at(at);
    std::vector<double> kept(rows->size());
    condition(*rows, at, kept.data());
    Vector result;
    for (size_t row = 0; row < kept.size(); ++row)
      if (kept[row] != 0)
        result.addRow(*rows, row);
    if (!rows->unsummable.empty()) {
      kept.assign(rows->unsummable.size(), 0);
      condition(Vector{rows->unsummable, kept}, at, kept.data());
      for (size_t row = 0; row < kept.size(); ++row)
        if (kept[row] != 0)
          result.unsummable.push_back(rows->unsummable[row]);
    }
    return share(std::move(result));
  };
}

Formula ofFloatsOnly(Formula condition) {
  return [condition = std::move(condition)](const Vector &rows,
                                            const Moment &at, double *results) {
    condition(rows, at, results);
    for (size_t row = 0; row < rows.histograms.size(); ++row)
      if (rows.histograms[row])
        results[row] = 0;
  };
}

Compute<Vector> projectRows(Context &context, VectorNode &input,
                            Formula value) {
  return [&context, &input, value = std::move(value),
          dropName = mapLabels(context.labels, withoutName)](
             const Moment &at) mutable {
    Shared<Vector> rows = input.at(at);
    Vector result{dropName(rows->labels), std::vector<double>(rows->size())};
    value(*rows, at, result.values.data());
    context.labels.requireDistinct(result.labels);
    return share(std::move(result));
  };
}

Compute<Vector> projectValues(Context &context, VectorNode &input,
                              Formula value, std::vector<Scaling> scalings) {
  return [&context, &input, value = std::move(value),
          scalings = std::move(scalings),
          dropName = mapLabels(context.labels, withoutName)](
             const Moment &at) mutable {
    Shared<Vector> rows = input.at(at);
    if (scalings.empty())
      rows = floatsOf(rows);
    Vector result{dropName(rows->labels),
                  std::vector<double>(rows->size()),
                  {},
                  rows->histograms};
    value(*rows, at, result.values.data());
    std::vector<double> factors(rows->histograms.size());
    for (size_t step = 0; step < scalings.size() && !factors.empty(); ++step) {
      scalings[step].factor(*rows, at, factors.data());
      for (size_t row = 0; row < factors.size(); ++row) {
        if (HistogramPtr &histogram = result.histograms[row]) {
          result.values[row] = histogramMarker();
          histogram = scalings[step]
                          .apply({histogramMarker(), histogram}, factors[row],
                                 context.semantics)
                          ->histogram;
        }
      }
    }
    context.labels.requireDistinct(result.labels);
    return share(std::move(result));
  };
}

Compute<Vector> relabelRows(Context &context, VectorNode &input,
                            const std::string &label, const LabelText &text) {
  LabelMap relabel = mapLabels(context.labels, [label, text](LabelSet labels) {
    // Each of a chain of replacements can double a value.
    constexpr size_t maxValueBytes = size_t{1} << 20;
    std::string value = text(labels);
    if (value.size() > maxValueBytes)
      throw EvaluationError("the new value of the label '" + label +
                            "' is longer than 1 MiB");
    setLabel(labels, label, value);
    return labels;
  });
  return [&context, &input, relabel](const Moment &at) mutable {
    Shared<Vector> rows = input.at(at);
    Vector result{relabel(rows->labels), rows->values, {}, rows->histograms};
    context.labels.requireDistinct(result.labels);
    return share(std::move(result));
  };
}

Compute<Vector> concatRows(Context &context, std::vector<VectorNode *> inputs) {
  return [&context, inputs = std::move(inputs)](const Moment &at) {
    Vector result;
    for (VectorNode *input : inputs) {
      Shared<Vector> rows = input->at(at);
      for (size_t row = 0; row < rows->size(); ++row)
        result.addRow(*rows, row);
    }
    context.labels.requireDistinct(result.labels);
    return share(std::move(result));
  };
}

Compute<Vector> oneRow(Formula value) {
  return [value = std::move(value)](const Moment &at) {
    return share(Vector{{LabelTable::empty}, {evaluateOnce(value, at)}});
  };
}

} // namespace asap::runtime
