asap_add_family(entropy SOURCES Entropy.cpp)
