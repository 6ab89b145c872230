asap_add_library(ASAPExport MLIR
  SOURCES ApplyTarget.cpp Folder.cpp ProfileFile.cpp prometheus/Files.cpp
          prometheus/Inventory.cpp prometheus/NewRules.cpp prometheus/PrometheusExport.cpp
          prometheus/Report.cpp prometheus/SelectorSurvey.cpp prometheus/TestData.cpp
          prometheus/UnitTests.cpp prometheus/YamlText.cpp sql/Page.cpp sql/Scripts.cpp
          sql/SqlExport.cpp sql/Verify.cpp prometheus/FileEditor.cpp
          serve/Page.cpp serve/Scrapes.cpp serve/ServeExport.cpp serve/Split.cpp
  LINK ASAPInput ASAPReference ASAPReport)
