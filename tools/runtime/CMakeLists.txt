# The interpreter, which knows no MLIR.
asap_add_library(ASAPInterpreter
  SOURCES math/MixedOperators.cpp math/MixedWindows.cpp
          math/Quantiles.cpp math/RangeFunctions.cpp
          math/ScalarFunctions.cpp
          storage/Blocks.cpp storage/Chunk.cpp storage/ChunkDecoding.cpp
          storage/DiskFile.cpp
          storage/HistogramLog.cpp
          storage/Labels.cpp storage/Pane.cpp storage/PaneChain.cpp
          storage/PaneLevel.cpp storage/Resets.cpp storage/Series.cpp
          storage/SeriesView.cpp storage/Snapshot.cpp storage/StateFile.cpp
          storage/StateKeys.cpp
          storage/Storage.cpp storage/StorageClock.cpp storage/StorageWrites.cpp
          storage/Stores.cpp storage/TimeSet.cpp storage/WindowForms.cpp
          exec/Evaluator.cpp exec/KeptSteps.cpp exec/Program.cpp
          exec/ScanReader.cpp exec/WindowRows.cpp
          exec/Aggregates.cpp exec/HistogramEnds.cpp exec/Histograms.cpp
          exec/Info.cpp exec/Matching.cpp
          exec/Items.cpp exec/OddHistograms.cpp exec/OddRanking.cpp exec/Populations.cpp
          exec/CounterWindows.cpp exec/Doubts.cpp exec/KeptWindow.cpp exec/Slice.cpp
          exec/Ranking.cpp exec/Rows.cpp exec/Summaries.cpp
          exec/WindowMerge.cpp exec/Windows.cpp
          replay/Agenda.cpp replay/Alerts.cpp replay/Feed.cpp
          replay/History.cpp replay/Recorder.cpp
          replay/Replay.cpp replay/WarmUp.cpp
  LINK ASAPData ASAPFamilyHost ASAPLLVM ASAPTemplates PkgConfig::RE2)

asap_add_library(ASAPRuntime MLIR
  SOURCES Runtime.cpp compile/CompilePre.cpp compile/CompileStates.cpp
          compile/CompileRules.cpp compile/CompileWindows.cpp
          compile/CompileReads.cpp compile/Expressions.cpp
          compile/ItemUpdate.cpp
  LINK ASAPInterpreter ASAPDialect ASAPFrontend PkgConfig::RE2)

add_subdirectory(exec/metricsql)
add_subdirectory(templates)
