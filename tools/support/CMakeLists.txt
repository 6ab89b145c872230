asap_add_library(ASAPToolSupport
  SOURCES Files.cpp OutOfMemory.cpp
  LINK ASAPLLVM)
