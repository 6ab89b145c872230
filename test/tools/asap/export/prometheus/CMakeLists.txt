asap_add_unit_test(PromQLPrinterTest MLIR SOURCES PrinterTest.cpp LINK ASAPPasses)
