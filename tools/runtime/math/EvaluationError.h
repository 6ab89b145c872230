// The ways in which the series runtime fails. Its drivers, the replay and the
// server, turn them into results.

#ifndef ASAP_TOOLS_RUNTIME_MATH_EVALUATIONERROR_H
#define ASAP_TOOLS_RUNTIME_MATH_EVALUATIONERROR_H

#include <stdexcept>

namespace asap::runtime {

/// One query has no answer at one time. The replay goes on.
struct EvaluationError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// The plan cannot run, or the data breaks a promise. The replay stops.
struct ReplayError : std::runtime_error {
  using runtime_error::runtime_error;
};

/// An evaluation reads times for which the storage lacks samples.
struct NotCovered : ReplayError {
  using ReplayError::ReplayError;
};

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_MATH_EVALUATIONERROR_H
