# What `cmake --install` and CPack deliver. The SDK adds itself in plugins/sdk.
# The folders are fixed, because the tools find the rest relative to themselves.

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tools)

set(tools asap asap-opt asap-lsp-server)
set_property(TARGET ${tools} APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib/asap)
install(TARGETS ${tools} DESTINATION bin)
get_target_property(families ASAPFamilies MANUALLY_ADDED_DEPENDENCIES)
install(TARGETS ${families} DESTINATION lib/asap/families)
install(DIRECTORY ${ASAP_SHARE_DIR} DESTINATION share)

install(FILES tools/asap/completion/asap.bash
        DESTINATION share/bash-completion/completions RENAME asap)
install(FILES tools/asap/completion/asap.zsh
        DESTINATION share/zsh/vendor-completions RENAME _asap)
install(FILES tools/asap/completion/asap.fish DESTINATION share/fish/vendor_completions.d)

install(FILES tools/server/asap.service DESTINATION lib/systemd/system)

install(FILES README.md CHANGELOG.md DESTINATION share/doc/asap)
install(DIRECTORY docs DESTINATION share/doc/asap)

get_target_property(duckdb ASAPDuckDB ASAP_BUNDLED_LIBRARY)
if(duckdb)
  cmake_path(GET duckdb PARENT_PATH folder)
  find_file(DuckDB_LICENSE LICENSE PATHS ${folder} ${folder}/.. NO_DEFAULT_PATH)
  install(FILES ${duckdb} DESTINATION lib/asap)
  # Without it the build still works, and only installing fails.
  install(FILES ${DuckDB_LICENSE} DESTINATION share/doc/asap RENAME LICENSE.duckdb)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME asap)
set(CPACK_PACKAGE_FILE_NAME asap-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The ASAP project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "planner for whole workloads of PromQL, MetricsQL and SQL")
set(CPACK_PACKAGE_DESCRIPTION "\
ASAP finds what to store and share so that a set of queries costs least
within their accuracy and latency targets. It runs the plan, serves it in
front of a Prometheus, or exports it to Prometheus, ClickHouse, Spark or
DuckDB.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
# Depends comes from the libraries that the binaries load.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For the graph in an HTML report; and for compiling a user's .pdll.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS graphviz)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "mlir-22-tools, libmlir-22-dev")
include(CPack)
