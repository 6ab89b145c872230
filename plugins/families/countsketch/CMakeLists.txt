asap_add_family(countsketch SOURCES CountSketch.cpp)
