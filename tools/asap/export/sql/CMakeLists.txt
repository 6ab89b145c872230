target_sources(asap PRIVATE
  Page.cpp Promise.cpp Reads.cpp Scripts.cpp SqlExporter.cpp Stores.cpp
  Verify.cpp)
