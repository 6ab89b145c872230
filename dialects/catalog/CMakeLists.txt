# It includes no MLIR header, so that the parsers can read it.
asap_add_library(ASAPCatalog SOURCES Functions.cpp Measures.cpp Semantics.cpp LINK ASAPSupport)
