add_subdirectory(promql)
add_subdirectory(metricsql)
add_subdirectory(sql)

asap_add_library(ASAPFrontend MLIR
  SOURCES Frontend.cpp Origin.cpp PromQLFunctions.cpp PromQLLowering.cpp
          PromQLSelectors.cpp PromQLSpelling.cpp SeriesLowering.cpp
          metricsql/LowerAggregations.cpp metricsql/LowerOperators.cpp
          metricsql/LowerRollups.cpp metricsql/LowerTransforms.cpp
          metricsql/Lowering.cpp
  LINK ASAPMetricsQL ASAPPreDialect ASAPPromQL ASAPSQL MLIRPass)
