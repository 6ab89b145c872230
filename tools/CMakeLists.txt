add_subdirectory(support)
add_subdirectory(runtime/data)
add_subdirectory(runtime)
add_subdirectory(runtime/tables)
add_subdirectory(runtime/check)
add_subdirectory(asap)
add_subdirectory(asap-opt)
add_subdirectory(asap-lsp-server)

foreach(tool asap asap-opt asap-lsp-server)
  set_source_files_properties(${tool}/Main.cpp TARGET_DIRECTORY ${tool} PROPERTIES
    COMPILE_DEFINITIONS ASAP_VERSION="${PROJECT_VERSION}")
endforeach()
