asap_add_library(ASAPSqlEmitter MLIR
  SOURCES BuiltIn.cpp DuckDB.cpp Emitter.cpp Exported.cpp Expressions.cpp
          Guards.cpp Profile.cpp Relations.cpp Statement.cpp States.cpp
  LINK ASAPDialect)
