asap_add_unit_test(PromQLTest SOURCES ManualTest.cpp ParserTest.cpp LINK ASAPPromQL)
set_source_files_properties(ManualTest.cpp PROPERTIES COMPILE_DEFINITIONS
  ASAP_PROMQL_PAGE="${PROJECT_SOURCE_DIR}/docs/reference/promql.md")
asap_add_unit_test(MetricsQLTest SOURCES MetricsQLTest.cpp LINK ASAPMetricsQL)
target_compile_definitions(MetricsQLTest PRIVATE ASAP_ROOT="${PROJECT_SOURCE_DIR}")
asap_add_unit_test(SQLSyntaxTest SOURCES sql/SyntaxTest.cpp LINK ASAPSQLSyntax)
