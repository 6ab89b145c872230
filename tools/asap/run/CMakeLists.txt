asap_add_library(ASAPRun MLIR
  SOURCES AsWritten.cpp Effort.cpp Results.cpp Rounding.cpp StaleMarkers.cpp
          Summary.cpp SyntheticData.cpp TableResults.cpp WantedLabels.cpp
  LINK ASAPFrontend ASAPMetricFacts ASAPReference ASAPRuntime ASAPTableRuntime
       MLIRPass)
