asap_add_unit_test(RuntimeTest MLIR
  SOURCES MathTest.cpp PanesTest.cpp StoreTest.cpp
          ExactFamiliesTest.cpp
  LINK ASAPFrontend ASAPReference ASAPRuntime ASAPToolSupport MLIRParser MLIRPass)
add_dependencies(RuntimeTest ASAPFamilies)

add_subdirectory(storage)
