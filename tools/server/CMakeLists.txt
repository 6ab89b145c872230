pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(CRYPTO REQUIRED IMPORTED_TARGET libcrypto)

asap_add_library(ASAPServer
  SOURCES Access.cpp Forwarder.cpp Http.cpp Log.cpp Metrics.cpp QueryParameters.cpp
          Recorded.cpp ReplyText.cpp Router.cpp Serve.cpp StatusPage.cpp
  LINK ASAPUpstream)
target_link_libraries(ASAPServer PRIVATE
  ASAPReport PkgConfig::CRYPTO PkgConfig::MICROHTTPD PkgConfig::RE2)

add_subdirectory(state)
