asap_add_family(hydra-countsketch SOURCES HydraCountSketch.cpp)
