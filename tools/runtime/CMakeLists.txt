# The interpreter, which knows no MLIR.
asap_add_library(ASAPInterpreter
  SOURCES math/Number.cpp math/Quantiles.cpp math/RangeFunctions.cpp
          math/ScalarFunctions.cpp
          store/Labels.cpp store/PaneLevel.cpp store/SampleBuffer.cpp
          store/Scan.cpp store/Store.cpp store/TimeSet.cpp
          store/DiskFile.cpp store/PaneChain.cpp store/StateKeys.cpp
          store/WindowForms.cpp nodes/KeptSteps.cpp
          nodes/Aggregates.cpp nodes/Info.cpp nodes/Matching.cpp
          nodes/Items.cpp nodes/OddRanking.cpp nodes/Populations.cpp
          nodes/Slice.cpp
          nodes/Ranking.cpp nodes/Rows.cpp nodes/Summaries.cpp
          nodes/WindowMerge.cpp nodes/Windows.cpp
          replay/Agenda.cpp replay/Alerts.cpp replay/Feed.cpp
          replay/History.cpp replay/LabelTemplate.cpp replay/Recorder.cpp
          replay/Replay.cpp replay/WarmUp.cpp
  LINK ASAPData ASAPFamilyHost ASAPLLVM PkgConfig::RE2)

asap_add_library(ASAPRuntime MLIR
  SOURCES Runtime.cpp compile/CompilePre.cpp compile/CompileStates.cpp
          compile/CompileRules.cpp compile/CompileWindows.cpp
          compile/Expressions.cpp
          compile/ItemUpdate.cpp
          compile/Replacement.cpp
  LINK ASAPInterpreter ASAPDialect ASAPFrontend PkgConfig::RE2)

add_subdirectory(nodes/metricsql)
