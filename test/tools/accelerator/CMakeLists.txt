asap_add_library(ASAPTestUpstream MLIR SOURCES FakeUpstream.cpp Workload.cpp
  LINK ASAPAccelerator ASAPToolSupport)
add_dependencies(ASAPTestUpstream ASAPFamilies ASAPBundledRules)

asap_add_unit_test(AcceleratorTest SOURCES AnswerTest.cpp ChangeTest.cpp LINK ASAPTestUpstream)

add_executable(asap-serve-scale ScaleBench.cpp)
target_link_libraries(asap-serve-scale PRIVATE ASAPTestUpstream PkgConfig::RE2)
