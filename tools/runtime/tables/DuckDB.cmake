# Defines the target ASAPDuckDB: the system's DuckDB, or else the one that
# setup.sh fetched. DuckDB_ROOT names a folder to try before either.

if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(fetched $ENV{XDG_CACHE_HOME}/asap/duckdb-1.4.4)
else()
  set(fetched $ENV{HOME}/.cache/asap/duckdb-1.4.4)
endif()
find_path(DuckDB_INCLUDE_DIR duckdb.h
  HINTS ${DuckDB_ROOT} PATHS ${fetched} PATH_SUFFIXES include)
find_library(DuckDB_LIBRARY duckdb
  HINTS ${DuckDB_ROOT} PATHS ${fetched} PATH_SUFFIXES lib)
if(NOT DuckDB_INCLUDE_DIR OR NOT DuckDB_LIBRARY)
  message(FATAL_ERROR
    "ASAP needs DuckDB 1.4 (libduckdb.so and duckdb.h). Run ./setup.sh to "
    "fetch it into ${fetched}, or set DuckDB_ROOT to a folder that has it.")
endif()

add_library(ASAPDuckDB INTERFACE)
target_include_directories(ASAPDuckDB SYSTEM INTERFACE ${DuckDB_INCLUDE_DIR})
cmake_path(GET DuckDB_LIBRARY PARENT_PATH folder)
if(folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  target_link_libraries(ASAPDuckDB INTERFACE ${DuckDB_LIBRARY})
else()
  # A copy beside the families lets the build tree be moved or packaged.
  set(folder ${PROJECT_BINARY_DIR}/lib/asap)
  file(MAKE_DIRECTORY ${folder})
  file(REAL_PATH ${DuckDB_LIBRARY} library)
  cmake_path(GET library FILENAME name)
  file(CREATE_LINK ${library} ${folder}/${name} COPY_ON_ERROR)
  set_property(TARGET ASAPDuckDB PROPERTY ASAP_BUNDLED_LIBRARY ${library})
  # A bare flag, because CMake adds the folder of a path to the search path.
  target_link_libraries(ASAPDuckDB INTERFACE -L${folder} -l:${name})
endif()
