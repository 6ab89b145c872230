pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)
find_package(simdjson REQUIRED)

asap_add_library(ASAPUpstream
  SOURCES Client.cpp Connections.cpp Endpoint.cpp Reply.cpp
  LINK ASAPHistogram ASAPSupport ASAPToolSupport)
target_link_libraries(ASAPUpstream PRIVATE PkgConfig::CURL simdjson::simdjson)
