asap_add_library(ASAPPrometheus MLIR
  SOURCES Names.cpp Panes.cpp Plan.cpp Printer.cpp Spans.cpp Values.cpp
          Ways.cpp
  LINK ASAPPasses)
