asap_add_family(countsketch-heap SOURCES CountSketchHeap.cpp)
