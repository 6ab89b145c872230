cmake_minimum_required(VERSION 3.25)
project(ASAP VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the shape of an installation, because the tools find
# families, rules and DuckDB relative to themselves.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_BUILD_RPATH $ORIGIN/../lib/asap)
set(ASAP_FAMILY_DIR ${PROJECT_BINARY_DIR}/lib/asap/families)
set(ASAP_SHARE_DIR ${PROJECT_BINARY_DIR}/share/asap)

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "ASAP needs MLIR 22, found ${LLVM_VERSION_MAJOR}: set MLIR_DIR")
endif()
find_package(Boost REQUIRED)
find_package(tl-expected REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CBC REQUIRED IMPORTED_TARGET cbc)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
# Its -pthread would not match the precompiled headers, and glibc needs none.
set_property(TARGET PkgConfig::RE2 PROPERTY INTERFACE_COMPILE_OPTIONS "")

# Contraction into fused multiply-adds would make answers depend on the CPU.
add_compile_options(-Wall -Wextra -Wno-unused-parameter
                    -Wno-missing-field-initializers -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # Lets ccache reuse what was compiled against a precompiled header.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()
include_directories(${PROJECT_SOURCE_DIR})

include(Targets.cmake)

# Each folder may use only those before it.
add_subdirectory(plugins)
add_subdirectory(dialects)
add_subdirectory(rules)
add_subdirectory(passes)
add_subdirectory(tools)

add_subdirectory(test/bench EXCLUDE_FROM_ALL)
include(CTest)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()

include(Layering.cmake)
include(Package.cmake)
