asap_add_family(kll SOURCES Kll.cpp Sketch.cpp)
