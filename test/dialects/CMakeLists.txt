asap_add_unit_test(DurationTest SOURCES DurationTest.cpp LINK ASAPDuration)
asap_add_unit_test(SupportTest
  SOURCES NumberTest.cpp TextTest.cpp TimeTest.cpp LINK ASAPSupport)
asap_add_unit_test(ProverTest MLIR SOURCES ProverTest.cpp LINK ASAPDialect MLIRAsmParser)
asap_add_unit_test(CatalogTest SOURCES CatalogTest.cpp
  LINK ASAPInterpreter ASAPMetricsQL ASAPToolSupport)
add_dependencies(CatalogTest ASAPFamilies)
