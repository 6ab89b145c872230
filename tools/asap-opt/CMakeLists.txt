add_executable(asap-opt Main.cpp)
asap_use_mlir(asap-opt)
target_link_libraries(asap-opt PRIVATE ASAPPasses ASAPToolSupport MLIROptLib)
# MLIR pass plugins need the executable's symbols.
set_target_properties(asap-opt PROPERTIES ENABLE_EXPORTS ON)
