asap_add_library(ASAPPrometheus MLIR
  SOURCES Choices.cpp GlobalView.cpp Names.cpp OpenSelectors.cpp Panes.cpp
          Plan.cpp Printer.cpp Spans.cpp Values.cpp Ways.cpp
  LINK ASAPPasses)
