asap_tablegen(Ops.td Dialect -gen-dialect -dialect=asap)
asap_tablegen(Ops.td Ops -gen-op)
asap_tablegen(Ops.td Interfaces -gen-op-interface)
asap_tablegen(Types.td Enums -gen-enum)
asap_tablegen(Types.td Attributes -gen-attrdef -attrdefs-dialect=asap)
asap_tablegen(Types.td Types -gen-typedef -typedefs-dialect=asap)

asap_add_library(ASAPDialect MLIR
  SOURCES BuildOps.cpp CombineOps.cpp Dialect.cpp Inspect.cpp OpSupport.cpp Ops.cpp
          PopulationOps.cpp Types.cpp Weights.cpp WindowOps.cpp Windows.cpp
          accuracy/Guarantee.cpp
          accuracy/Promises.cpp
          accuracy/ReadChecks.cpp accuracy/Rescoring.cpp
          ServeOps.cpp
          Calendar.cpp FixedRange.cpp TimeRange.cpp Items.cpp
          coverage/Checks.cpp coverage/Conditions.cpp coverage/Coverage.cpp
          coverage/Domain.cpp coverage/Lifting.cpp coverage/Prover.cpp
          coverage/SameRows.cpp coverage/Selection.cpp coverage/ValueSet.cpp
          ${ASAP_GENERATED}
          accuracy/AccuracyModel.cpp accuracy/Composition.cpp
          accuracy/ErrorArithmetic.cpp accuracy/Judge.cpp
  LINK ASAPPatterns ASAPPreDialect PkgConfig::Z3)
