asap_add_unit_test(InputTest
  SOURCES DashboardTest.cpp ReaderTest.cpp RuleFileTest.cpp WorkloadFileTest.cpp
          DeployedTest.cpp YamlTest.cpp
  LINK ASAPInput)
