asap_add_library(ASAPData
  SOURCES MemorySource.cpp OpenMetrics.cpp RegexExamples.cpp SeriesText.cpp
          Synthetic.cpp SyntheticLabels.cpp
  LINK ASAPDuration ASAPSupport PkgConfig::RE2)
