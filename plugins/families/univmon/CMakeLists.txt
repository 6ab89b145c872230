asap_add_family(univmon SOURCES UnivMon.cpp)
