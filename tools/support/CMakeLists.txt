asap_add_library(ASAPToolSupport
  SOURCES Files.cpp InputFiles.cpp Installation.cpp OutOfMemory.cpp
  LINK ASAPFamilyHost ASAPLLVM)
