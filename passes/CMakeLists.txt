add_subdirectory(target/sql)
add_subdirectory(frontend)
add_subdirectory(select/solver)

asap_add_library(ASAPPasses MLIR
  SOURCES Pipeline.cpp Planner.cpp pass1/Pass1.cpp
          select/CandidatePlans.cpp select/Context.cpp select/CostModel.cpp
          select/Estimates.cpp select/Extract.cpp select/SearchSpace.cpp
          select/Fallback.cpp select/ForcedFamily.cpp pass1/Budgets.cpp pass1/Variety.cpp
          select/ColumnValues.cpp select/TableReads.cpp
          select/Select.cpp select/UnitCosts.cpp
          target/Target.cpp target/embedded/EmbeddedTarget.cpp
          target/sql/Promise.cpp target/sql/SqlTarget.cpp
          select/AssumedSeries.cpp select/SampleCosts.cpp
          select/Availability.cpp select/StoreCosts.cpp select/WindowShapes.cpp
          timing/AssignTiming.cpp
          export/JsonParts.cpp
          export/CountCandidates.cpp export/PlanJson.cpp export/PrintCoverage.cpp
  LINK ASAPFrontend ASAPRules ASAPSolver ASAPSqlEmitter MLIRParser MLIRPass)
add_subdirectory(select/objective)
add_subdirectory(select/explain)
add_subdirectory(target/prometheus)
add_subdirectory(target/serve)
