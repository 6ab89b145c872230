asap_add_library(ASAPComparison SOURCES Answer.cpp Comparison.cpp Verdict.cpp
  Weights.cpp
  LINK ASAPData ASAPFamilyHost ASAPLLVM)
asap_add_library(ASAPReference MLIR SOURCES Reference.cpp
  QueryColumns.cpp TableWeights.cpp
  LINK ASAPComparison ASAPDialect ASAPRuntime)
