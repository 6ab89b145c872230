asap_add_library(ASAPFamilyTools
  SOURCES Bounds.cpp Check.cpp Compare.cpp DataFile.cpp Dataset.cpp Probe.cpp
          Subject.cpp Table.cpp Timing.cpp
  LINK ASAPCatalog ASAPInput ASAPTableRuntime)
