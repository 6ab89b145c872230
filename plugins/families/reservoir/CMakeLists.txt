asap_add_family(reservoir SOURCES Reservoir.cpp)
