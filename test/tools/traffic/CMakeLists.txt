asap_add_unit_test(TrafficTest SOURCES TrafficTest.cpp LINK ASAPTraffic)
