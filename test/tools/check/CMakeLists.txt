asap_add_unit_test(ComparisonTest SOURCES ComparisonTest.cpp WeightsTest.cpp LINK ASAPComparison)
