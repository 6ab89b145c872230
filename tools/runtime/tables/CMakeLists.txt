include(DuckDB.cmake)
pkg_check_modules(Decompressors REQUIRED IMPORTED_TARGET zlib libzstd)

asap_add_library(ASAPDatabase
  SOURCES Database.cpp Vectors.cpp
  LINK ASAPDuckDB ASAPLLVM)

asap_add_library(ASAPTableRuntime MLIR
  SOURCES Compressed.cpp CsvFile.cpp Kernels.cpp ParquetFile.cpp
          Promises.cpp Store.cpp SyntheticRows.cpp
          TableFile.cpp TableRuntime.cpp TextValues.cpp
  LINK ASAPDatabase ASAPInterpreter ASAPRuntime ASAPSQL ASAPSqlEmitter
       ASAPToolSupport PkgConfig::Decompressors)
