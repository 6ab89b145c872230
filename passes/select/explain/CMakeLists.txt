target_sources(ASAPPasses PRIVATE
  Candidates.cpp Describe.cpp Explanation.cpp Obstacles.cpp Quantities.cpp
  Variants.cpp WhatIf.cpp)
