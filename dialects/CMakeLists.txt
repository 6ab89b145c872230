# Generates `name`.h.inc and `name`.cpp.inc, and adds them to ASAP_GENERATED.
function(asap_tablegen input name generator)
  foreach(pair IN ITEMS "h;decls" "cpp;defs")
    list(GET pair 0 extension)
    list(GET pair 1 part)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.${extension}.inc)
    add_custom_command(OUTPUT ${output}
      COMMAND mlir-tblgen ${generator}-${part} ${ARGN} --write-if-changed
              -I ${PROJECT_SOURCE_DIR} -I ${MLIR_INCLUDE_DIRS} -d ${output}.d
              -o ${output} ${CMAKE_CURRENT_SOURCE_DIR}/${input}
      DEPENDS ${input} DEPFILE ${output}.d)
    list(APPEND ASAP_GENERATED ${output})
  endforeach()
  set(ASAP_GENERATED ${ASAP_GENERATED} PARENT_SCOPE)
endfunction()

add_subdirectory(support)
asap_add_library(ASAPIRLimits SOURCES IRLimits.cpp LINK ASAPLLVM)
add_subdirectory(catalog)
add_subdirectory(pre)
add_subdirectory(asap)
