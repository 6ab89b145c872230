asap_add_family(spacesaving SOURCES SpaceSaving.cpp)
