asap_add_family(hydra-cms SOURCES HydraCountMin.cpp)
