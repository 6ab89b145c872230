asap_add_library(ASAPToolSupport
  SOURCES Files.cpp IRLimits.cpp OutOfMemory.cpp
  LINK ASAPLLVM)
