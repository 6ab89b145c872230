// The `pre` dialect.

#ifndef ASAP_PRE_DIALECT_TD
#define ASAP_PRE_DIALECT_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Pre_Dialect : Dialect {
  let name = "pre";
  let cppNamespace = "::asap::pre";
  let summary = "Queries as written, before any summary";
  let description = [{
    A module is one workload: a deployment, sources, queries, and the
    operators that compute the queries. An operator is a pure function of the
    evaluation time. Over series it follows PromQL's rules: a missing label is
    the empty string, and two output series with the same labels are an error.
    Over a relation it follows SQL's, as DuckDB has them: `/` is not integer
    division, and NaN is the greatest number and equal to itself. Durations are milliseconds.
  }];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
    void registerAttributes();
    void registerTypes();
  }];
}

#endif // ASAP_PRE_DIALECT_TD
