asap_add_family(cms-heap SOURCES CountMinHeap.cpp)
