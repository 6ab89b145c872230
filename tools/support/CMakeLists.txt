asap_add_library(ASAPToolSupport
  SOURCES Files.cpp InputFiles.cpp OutOfMemory.cpp
  LINK ASAPLLVM)
