asap_add_library(ASAPComparison SOURCES Answer.cpp Comparison.cpp Verdict.cpp
  AlertStates.cpp Weights.cpp
  LINK ASAPData ASAPFamilyHost ASAPLLVM)
asap_add_library(ASAPReference MLIR
  SOURCES AsWritten.cpp QueryColumns.cpp Reference.cpp TableCheck.cpp TableWeights.cpp
  LINK ASAPComparison ASAPFrontend ASAPRuntime ASAPTableRuntime MLIRPass)
