option(ASAP_LIBFUZZER "Link the fuzzers with libFuzzer. Otherwise they only replay files" OFF)

asap_add_library(ASAPFuzzMutator SOURCES Mutator.cpp LINK ASAPLLVM)
asap_add_library(ASAPFuzzReplay SOURCES Replay.cpp LINK ASAPLLVM)
asap_add_library(ASAPFuzzIR MLIR SOURCES IR.cpp LINK ASAPDialect ASAPToolSupport MLIRAsmParser)
asap_add_library(ASAPFuzzQuery MLIR SOURCES Query.cpp LINK ASAPFuzzIR ASAPPasses)
asap_add_library(ASAPFuzzRows SOURCES Rows.cpp LINK ASAPToolSupport)
add_dependencies(ASAPFuzzIR ASAPFamilies)
add_dependencies(ASAPFuzzRows ASAPFamilies)

add_executable(asap-fuzz-state-seeds StateSeeds.cpp)
target_link_libraries(asap-fuzz-state-seeds PRIVATE ASAPFuzzRows)
# seeds.py runs these two.
add_custom_target(fuzzers DEPENDS asap-fuzz-state-seeds asap-opt)

# asap_add_fuzzer(name source library)
function(asap_add_fuzzer name source library)
  add_executable(asap-fuzz-${name} ${source})
  target_link_libraries(asap-fuzz-${name} PRIVATE ${library})
  if(ASAP_LIBFUZZER)
    target_link_libraries(asap-fuzz-${name} PRIVATE
      -fsanitize=fuzzer $<LINK_LIBRARY:WHOLE_ARCHIVE,ASAPFuzzMutator>)
  else()
    target_link_libraries(asap-fuzz-${name} PRIVATE ASAPFuzzReplay)
  endif()
  add_dependencies(fuzzers asap-fuzz-${name})
endfunction()

asap_add_fuzzer(promql PromQL.cpp ASAPFuzzQuery)
asap_add_fuzzer(metricsql MetricsQL.cpp ASAPFuzzQuery)
asap_add_fuzzer(openmetrics OpenMetrics.cpp ASAPData)
asap_add_fuzzer(dialect Dialect.cpp ASAPFuzzIR)
asap_add_fuzzer(state State.cpp ASAPFuzzRows)
