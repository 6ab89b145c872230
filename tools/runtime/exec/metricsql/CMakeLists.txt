# The measures of MetricsQL that PromQL does not have.
target_sources(ASAPInterpreter PRIVATE
  Buckets.cpp Measures.cpp RollupFunctions.cpp Steps.cpp)
