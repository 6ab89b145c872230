asap_add_family(haar SOURCES Haar.cpp)
