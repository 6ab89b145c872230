asap_add_family(kmv SOURCES Kmv.cpp)
