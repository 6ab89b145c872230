asap_add_library(ASAPTraffic SOURCES Cadence.cpp Shape.cpp Traffic.cpp
  LINK ASAPDuration ASAPLLVM ASAPPromQL)
