asap_add_family(theta SOURCES Theta.cpp)
