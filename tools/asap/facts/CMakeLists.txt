pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

asap_add_library(ASAPMetricFacts
  SOURCES Facts.cpp FileFacts.cpp PrometheusApi.cpp Sampling.cpp
  LINK ASAPData ASAPDuration ASAPLLVM)
# Its macros would not match the precompiled headers of `asap`.
target_link_libraries(ASAPMetricFacts PRIVATE PkgConfig::HTTPLIB)

target_sources(asap PRIVATE FactsCommand.cpp ServerFacts.cpp TableFacts.cpp)
target_link_libraries(asap PRIVATE ASAPMetricFacts)
