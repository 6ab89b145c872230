# What a user's rule needs to include, laid out as in the source tree.
file(GLOB descriptions RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/dialects/*/*.td)
foreach(file rules/engine/Natives.pdll rules/engine/Relations.pdll rules/engine/Sharing.pdll
             rules/engine/Groupings.pdll
             ${descriptions})
  configure_file(${PROJECT_SOURCE_DIR}/${file} ${ASAP_SHARE_DIR}/include/${file} COPYONLY)
  list(APPEND includes ${PROJECT_SOURCE_DIR}/${file})
endforeach()

# Starting afresh drops the rules of a file that has gone.
file(REMOVE_RECURSE ${ASAP_SHARE_DIR}/rules)
file(GLOB ruleFiles RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
     normalize/*.pdll replace/*.pdll share/*.pdll lower/*.pdll export/*.pdll)
foreach(file ${ruleFiles})
  cmake_path(REPLACE_EXTENSION file mlir OUTPUT_VARIABLE output)
  set(output ${ASAP_SHARE_DIR}/rules/${output})
  # The paths are relative because they stay in the output, as locations.
  # mlir-pdll exits with 0 after some errors, so any message fails the build.
  add_custom_command(OUTPUT ${output} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND sh -c [[! ("$@" 2>&1 || echo failed) | grep .]] sh
            $<TARGET_FILE:mlir-pdll> -x=mlir -I . -I ${MLIR_INCLUDE_DIRS} -o ${output} rules/${file}
    DEPENDS ${file} ${includes} VERBATIM)
  list(APPEND compiled ${output})
endforeach()
add_custom_target(ASAPBundledRules DEPENDS ${compiled})

asap_add_library(ASAPRules MLIR
  SOURCES engine/Donors.cpp engine/Driver.cpp engine/Index.cpp engine/Lineage.cpp
          engine/Memo.cpp engine/Natives.cpp engine/Normalizer.cpp engine/OpGraphCache.cpp
          engine/Readers.cpp engine/Reads.cpp engine/RuleRunner.cpp engine/RuleSet.cpp
          engine/Validate.cpp natives/Basics.cpp natives/Boundaries.cpp
          natives/Columns.cpp natives/Conditions.cpp natives/Counts.cpp natives/Donors.cpp
          natives/Frequencies.cpp natives/Items.cpp natives/Lookups.cpp
          natives/Grouping.cpp natives/Joins.cpp natives/Keys.cpp natives/LatestRows.cpp
          natives/Moments.cpp natives/Regrouping.cpp natives/Splitter.cpp
          natives/Measures.cpp natives/Parts.cpp natives/Populations.cpp
          natives/Ranking.cpp natives/Sharing.cpp natives/Stores.cpp
          natives/TablePanes.cpp natives/Trailing.cpp natives/Unions.cpp
          natives/WindowForms.cpp natives/Windows.cpp
  LINK ASAPIRLimits ASAPDialect MLIRParser MLIRPDLDialect MLIRPDLInterpDialect
       MLIRRewrite)
add_dependencies(ASAPRules ASAPBundledRules ASAPFamilies)
