asap_add_unit_test(DataTest
  SOURCES OpenMetricsTest.cpp SyntheticTest.cpp LINK ASAPData)
