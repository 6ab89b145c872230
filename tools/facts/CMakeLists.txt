asap_add_library(ASAPMetricFacts
  SOURCES Facts.cpp FileFacts.cpp PrometheusApi.cpp Sampling.cpp
  LINK ASAPInput ASAPUpstream)

asap_add_library(ASAPFacts MLIR
  SOURCES ServerFacts.cpp TableFacts.cpp
  LINK ASAPMetricFacts ASAPRun)
