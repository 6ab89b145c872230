asap_add_library(ASAPSqlOracle SOURCES Oracle.cpp
  LINK ASAPComparison ASAPDatabase)
asap_add_unit_test(OracleTest SOURCES OracleTest.cpp LINK ASAPSqlOracle)

asap_add_library(ASAPSqlChecker MLIR SOURCES SqlChecker.cpp SqlScript.cpp
  LINK ASAPReference ASAPSQL ASAPSqlOracle ASAPTestPlanner)

add_executable(asap-sql-test Main.cpp)
asap_use_mlir(asap-sql-test)
target_link_libraries(asap-sql-test PRIVATE ASAPSqlChecker)
