find_package(simdjson REQUIRED)

asap_add_library(ASAPInput
  SOURCES AccuracyModelFile.cpp CalibrationFile.cpp NamedFile.cpp
          Builder.cpp Contents.cpp Field.cpp Messages.cpp Reader.cpp RuleFile.cpp
          Classifier.cpp Manifests.cpp QueryLog.cpp RulesReply.cpp ServerConfig.cpp
          Sources.cpp SqlEffects.cpp SqlFile.cpp WorkloadFile.cpp Yaml.cpp
          dashboard/Dashboard.cpp dashboard/Datasources.cpp
          dashboard/GrafanaAlerts.cpp dashboard/SchemaV2.cpp
          dashboard/Intervals.cpp dashboard/Variables.cpp
  LINK ASAPDuration ASAPLLVM ASAPPromQL ASAPData ASAPSQLSyntax ASAPIRLimits
       ASAPToolSupport ASAPTraffic yaml-cpp)
target_link_libraries(ASAPInput PRIVATE simdjson::simdjson)

asap_add_library(ASAPImporter MLIR SOURCES Importer.cpp Merge.cpp
  LINK ASAPDialect ASAPFrontend ASAPInput ASAPSQL MLIRParser)
