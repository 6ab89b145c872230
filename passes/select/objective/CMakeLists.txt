target_sources(ASAPPasses PRIVATE
  Decision.cpp Fingerprints.cpp Pareto.cpp Problem.cpp Usage.cpp)
