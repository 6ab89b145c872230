# `make bench` builds this, with no test framework.
asap_add_library(ASAPTestWorkload MLIR SOURCES ../tools/accelerator/Workload.cpp
  LINK ASAPAccelerator ASAPToolSupport)
add_dependencies(ASAPTestWorkload ASAPFamilies ASAPBundledRules)

add_executable(asap-serve-scale ServeScale.cpp)
target_link_libraries(asap-serve-scale PRIVATE ASAPTestWorkload PkgConfig::RE2)
