target_sources(asap PRIVATE
  Files.cpp Inventory.cpp NewRules.cpp PrometheusExporter.cpp Report.cpp
  SelectorSurvey.cpp TestData.cpp UnitTests.cpp YamlText.cpp)
target_link_libraries(asap PRIVATE ASAPPrometheus)
