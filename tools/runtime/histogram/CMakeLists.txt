asap_add_library(ASAPHistogram
  SOURCES Arithmetic.cpp Encoding.cpp Histogram.cpp Intervals.cpp Layout.cpp
          Statistics.cpp Text.cpp Trim.cpp
  LINK ASAPSupport)
