target_sources(ASAPPasses PRIVATE Follows.cpp ServeTarget.cpp UpstreamCosts.cpp UpstreamFacts.cpp)
