asap_add_family(flawed SOURCES Flawed.cpp DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# sdk.test builds the example outside the tree. This copy is for the linters.
asap_add_family(rounded SOURCES ${PROJECT_SOURCE_DIR}/docs/examples/rounded/Rounded.cpp
                DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
