pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

asap_add_library(ASAPMetricFacts
  SOURCES Facts.cpp FileFacts.cpp PrometheusApi.cpp Sampling.cpp
  LINK ASAPInput)
# Its macros would not match MLIR's precompiled headers.
target_link_libraries(ASAPMetricFacts PRIVATE PkgConfig::HTTPLIB)

asap_add_library(ASAPFacts MLIR
  SOURCES ServerFacts.cpp TableFacts.cpp
  LINK ASAPMetricFacts ASAPRun)
