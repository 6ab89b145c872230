asap_add_library(ASAPAccelerator MLIR
  SOURCES Accelerator.cpp Answering.cpp Audit.cpp Cutting.cpp Evaluation.cpp Feed.cpp
          FeedChanges.cpp FeedFile.cpp Frames.cpp KeptSteps.cpp Learning.cpp Link.cpp Matching.cpp
          Planning.cpp Routing.cpp SampleReader.cpp Survey.cpp
  LINK ASAPPasses ASAPRuntime ASAPToolSupport ASAPTraffic ASAPUpstream yaml-cpp)
