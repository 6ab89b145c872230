asap_add_family(hll SOURCES HyperLogLog.cpp)
