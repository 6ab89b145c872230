target_sources(ASAPPasses PRIVATE
  Alternatives.cpp Choices.cpp GlobalView.cpp Names.cpp OpenSelectors.cpp Panes.cpp Plan.cpp
  Printer.cpp PrometheusTarget.cpp Spans.cpp Values.cpp Workload.cpp)
