asap_add_library(ASAPInput
  SOURCES AccuracyModelFile.cpp CalibrationFile.cpp NamedFile.cpp
          Builder.cpp Contents.cpp Field.cpp Messages.cpp Reader.cpp RuleFile.cpp
          Sources.cpp SqlEffects.cpp SqlFile.cpp WorkloadFile.cpp Yaml.cpp
          dashboard/Dashboard.cpp dashboard/Datasources.cpp
          dashboard/Intervals.cpp dashboard/Variables.cpp
  LINK ASAPDuration ASAPLLVM ASAPPromQL ASAPData ASAPSQLSyntax ASAPIRLimits
       ASAPToolSupport yaml-cpp)

asap_add_library(ASAPImporter MLIR SOURCES Importer.cpp Merge.cpp
  LINK ASAPDialect ASAPFrontend ASAPInput ASAPSQL MLIRParser)
