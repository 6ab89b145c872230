asap_add_unit_test(DataTest
  SOURCES HistogramTest.cpp OpenMetricsTest.cpp SyntheticTest.cpp LINK ASAPData)
