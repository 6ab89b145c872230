find_package(GTest REQUIRED CONFIG)

set(ASAP_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "Holds corpus/. Tests that read it are unsupported when it is absent")

asap_add_precompiled_header(ASAPTestHeaders
  <gmock/gmock.h> <algorithm> <cmath> <filesystem> <fstream> <random>)
target_link_libraries(ASAPTestHeaders PRIVATE GTest::gmock)

# asap_add_unit_test(name [MLIR] SOURCES ... [LINK ...])
# The executable sits in bin/, so that it finds families and rules as tools do.
function(asap_add_unit_test name)
  cmake_parse_arguments(ARG "MLIR" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE GTest::gmock_main ${ARG_LINK})
  if(ARG_MLIR)
    asap_use_mlir(${name})
  else()
    target_link_libraries(${name} PRIVATE ASAPLLVM)
    target_precompile_headers(${name} REUSE_FROM ASAPTestHeaders)
  endif()
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

add_subdirectory(plugins)
add_subdirectory(dialects)
add_subdirectory(passes/frontend)
add_subdirectory(passes/select/random)
add_subdirectory(passes/select/solver)
add_subdirectory(tools/asap/export/prometheus)
add_subdirectory(tools/families)
add_subdirectory(tools/input)
add_subdirectory(tools/runtime/data)
add_subdirectory(tools/runtime)
add_subdirectory(tools/accelerator)
add_subdirectory(tools/check)
add_subdirectory(tools/server)
add_subdirectory(tools/support)
add_subdirectory(tools/traffic)
add_subdirectory(tools/promql-test)
add_subdirectory(tools/sql-test)
add_subdirectory(tools/equivalence)
add_subdirectory(fuzz)

find_program(ASAP_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
set(timeout $<IF:$<CONFIG:Sanitize>,3600,600>)
add_test(NAME lit COMMAND ${ASAP_LIT} -sv --no-progress-bar --timeout ${timeout}
                          ${CMAKE_CURRENT_BINARY_DIR})
