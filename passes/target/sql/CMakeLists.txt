asap_add_library(ASAPSqlEmitter MLIR
  SOURCES BuiltIn.cpp DuckDB.cpp Emitter.cpp Exported.cpp Expressions.cpp
          Groups.cpp Guards.cpp Profile.cpp Reads.cpp Relations.cpp Rollup.cpp
          Statement.cpp States.cpp Stores.cpp Tiling.cpp TimeAxis.cpp
  LINK ASAPDialect)

file(GLOB profiles CONFIGURE_DEPENDS profiles/*.yaml)
foreach(profile ${profiles})
  cmake_path(GET profile FILENAME name)
  list(APPEND copies ${ASAP_SHARE_DIR}/targets/${name})
  add_custom_command(OUTPUT ${ASAP_SHARE_DIR}/targets/${name} DEPENDS ${profile}
    COMMAND ${CMAKE_COMMAND} -E copy ${profile} ${ASAP_SHARE_DIR}/targets/${name})
endforeach()
add_custom_target(ASAPProfiles DEPENDS ${copies})
