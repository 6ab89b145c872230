asap_add_library(ASAPRun MLIR
  SOURCES Effort.cpp NativeHistograms.cpp
          Results.cpp Rounding.cpp StaleMarkers.cpp Summary.cpp
          SyntheticData.cpp TableResults.cpp WantedLabels.cpp
  LINK ASAPReference)
