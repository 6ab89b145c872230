asap_add_family(cms SOURCES CountMin.cpp)
