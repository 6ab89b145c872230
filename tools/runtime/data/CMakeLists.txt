asap_add_library(ASAPData
  SOURCES DumpedHistograms.cpp MemorySource.cpp OpenMetrics.cpp RegexExamples.cpp SeriesText.cpp
          Synthetic.cpp SyntheticHistograms.cpp SyntheticLabels.cpp
  LINK ASAPDuration ASAPHistogram ASAPSupport PkgConfig::RE2)
