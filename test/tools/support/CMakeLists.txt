asap_add_library(ASAPTestPlanner MLIR SOURCES Planner.cpp Tally.cpp
  LINK ASAPComparison ASAPPasses MLIRParser)
