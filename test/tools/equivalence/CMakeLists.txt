add_executable(asap-equivalence
  Harness.cpp Main.cpp RandomData.cpp RandomWorkload.cpp
  RandomSharing.cpp RandomSql.cpp SqlEdgeCases.cpp SqlGrammar.cpp SqlRollups.cpp)
asap_use_mlir(asap-equivalence)
target_link_libraries(asap-equivalence PRIVATE
  ASAPReference ASAPRun ASAPSqlChecker ASAPTestPlanner)
