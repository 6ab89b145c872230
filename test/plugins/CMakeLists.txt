asap_add_unit_test(FamilyTest
  SOURCES ExactTest.cpp HostTest.cpp QuantileTest.cpp RegistryTest.cpp
          DistinctTest.cpp FrequencyTest.cpp StateTest.cpp ValueTest.cpp
  LINK ASAPToolSupport)
add_dependencies(FamilyTest ASAPFamilies)
target_compile_definitions(FamilyTest PRIVATE
  TEST_PLUGIN_DIR="${CMAKE_CURRENT_BINARY_DIR}")

# One sound library in plain C, and one with each fault. Lit tests use them too.
foreach(variant sound wrong-version no-entry no-families no-merge duplicate
                twice unresolved)
  asap_add_family(${variant} SOURCES TestPlugin.c DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  string(MAKE_C_IDENTIFIER ${variant} macro)
  string(TOUPPER ${macro} macro)
  target_compile_definitions(ASAPFamily-${variant} PRIVATE ${macro})
  target_compile_options(ASAPFamily-${variant} PRIVATE -std=c99 -pedantic-errors)
  add_dependencies(FamilyTest ASAPFamily-${variant})
endforeach()

asap_add_family(maximum SOURCES WholeMaximum.cpp DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(FamilyTest ASAPFamily-maximum)
