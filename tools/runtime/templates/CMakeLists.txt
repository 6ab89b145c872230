asap_add_library(ASAPTemplates
  SOURCES Formats.cpp Functions.cpp LabelTemplate.cpp Replacement.cpp Syntax.cpp
  LINK ASAPData ASAPLLVM PkgConfig::RE2)
