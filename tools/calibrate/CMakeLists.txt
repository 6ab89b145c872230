asap_add_library(ASAPCalibrate MLIR
  SOURCES Fit.cpp Predict.cpp Probes.cpp
  LINK ASAPPasses ASAPRun)
