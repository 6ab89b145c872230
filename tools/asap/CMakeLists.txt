add_subdirectory(families)
add_subdirectory(input)
add_subdirectory(run)

# The parts of the command line that need no MLIR.
asap_add_library(ASAPCommandLine SOURCES Flags.cpp Output.cpp LINK ASAPInput)

add_executable(asap
  Main.cpp Importer.cpp Merge.cpp Session.cpp
  TableFiles.cpp run/TableData.cpp
  ImportCommand.cpp
  PlanCommand.cpp
  run/RunCommand.cpp)
target_link_libraries(asap PRIVATE
  ASAPSQL
  ASAPCommandLine ASAPPasses ASAPRun MLIRParser)
target_link_libraries(asap PRIVATE ASAPFamilyTools)
asap_use_mlir(asap)
add_dependencies(asap ASAPFamilies)
add_subdirectory(facts)
add_subdirectory(report)
add_subdirectory(export)

file(GLOB profiles RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS targets/*.yaml)
foreach(profile ${profiles})
  add_custom_command(OUTPUT ${ASAP_SHARE_DIR}/${profile} DEPENDS ${profile}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${profile} ${ASAP_SHARE_DIR}/${profile})
  list(APPEND copies ${ASAP_SHARE_DIR}/${profile})
endforeach()
add_custom_target(ASAPProfiles DEPENDS ${copies})
add_dependencies(asap ASAPProfiles)
add_subdirectory(calibrate)
