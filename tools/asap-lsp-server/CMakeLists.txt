add_executable(asap-lsp-server Main.cpp)
asap_use_mlir(asap-lsp-server)
target_link_libraries(asap-lsp-server PRIVATE ASAPDialect ASAPToolSupport MLIRLspServerLib)
add_dependencies(asap-lsp-server ASAPFamilies)
