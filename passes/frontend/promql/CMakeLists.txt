asap_add_library(ASAPPromQL
  SOURCES AST.cpp Builtins.cpp Durations.cpp Lexer.cpp Parser.cpp Pattern.cpp
          Releases.cpp Selectors.cpp TokenReader.cpp TypeChecker.cpp Variables.cpp
  LINK ASAPCatalog ASAPDuration ASAPLLVM ASAPPatterns PkgConfig::RE2)
