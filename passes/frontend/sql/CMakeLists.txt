find_library(PG_QUERY_LIBRARY pg_query REQUIRED)

asap_add_library(ASAPSQLSyntax
  SOURCES Interval.cpp NarrowIntegers.cpp Parser.cpp Table.cpp TableLayout.cpp
          Tokens.cpp
  LINK ASAPLLVM ASAPPromQL ${PG_QUERY_LIBRARY})

asap_add_library(ASAPSQL MLIR
  SOURCES BindCalls.cpp BindExprs.cpp BindFrom.cpp BindGroups.cpp
          BindLiterals.cpp BindQuery.cpp BindSubqueries.cpp BindWindows.cpp
          Catalog.cpp Constructs.cpp Decorrelate.cpp Emit.cpp Lower.cpp
          OpaqueColumns.cpp Plan.cpp Schema.cpp
  LINK ASAPPreDialect ASAPSQLSyntax)
