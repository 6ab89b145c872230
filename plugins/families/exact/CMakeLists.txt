asap_add_family(exact SOURCES Exact.cpp)
