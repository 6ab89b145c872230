asap_add_library(ASAPTestPlanner MLIR SOURCES Tally.cpp TestPlanner.cpp
  LINK ASAPToolSupport ASAPComparison ASAPPasses MLIRParser)
