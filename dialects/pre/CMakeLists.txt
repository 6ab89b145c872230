asap_add_library(ASAPDuration SOURCES Duration.cpp)
asap_add_library(ASAPPatterns SOURCES Patterns.cpp LINK ASAPLLVM)

asap_tablegen(Ops.td Dialect -gen-dialect -dialect=pre)
asap_tablegen(Ops.td Ops -gen-op)
asap_tablegen(Interfaces.td Interfaces -gen-op-interface)
asap_tablegen(Attributes.td Enums -gen-enum)
asap_tablegen(Attributes.td Attributes -gen-attrdef -attrdefs-dialect=pre)
asap_tablegen(Types.td Types -gen-typedef -typedefs-dialect=pre)

asap_add_library(ASAPPreDialect MLIR
  SOURCES Attributes.cpp Dialect.cpp Definitions.cpp ExactDigits.cpp
          PickedValues.cpp TableFacts.cpp Expr.cpp ExprSyntax.cpp ExprTypes.cpp
          Facts.cpp OpSupport.cpp Ops.cpp Syntax.cpp
          RelationalOps.cpp Relations.cpp SqlFailures.cpp
          SqlTypes.cpp TypeSyntax.cpp Types.cpp WorkloadOps.cpp ${ASAP_GENERATED}
  LINK ASAPCatalog ASAPDuration ASAPFamilyHost MLIRInferTypeOpInterface
       MLIRSideEffectInterfaces PkgConfig::RE2)
