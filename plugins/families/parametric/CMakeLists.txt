asap_add_family(parametric SOURCES Parametric.cpp)
