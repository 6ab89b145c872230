asap_add_library(ASAPSupport SOURCES Number.cpp Text.cpp Time.cpp LINK ASAPLLVM)
find_package(absl REQUIRED)
target_link_libraries(ASAPSupport PRIVATE absl::time PkgConfig::RE2)
