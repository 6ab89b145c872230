asap_add_family(hydra-kll SOURCES HydraKll.cpp ../kll/Sketch.cpp)
