include(sdk/AddFamily.cmake)
add_subdirectory(sdk)
add_subdirectory(host)

# Whatever loads the bundled families at run time depends on this.
add_custom_target(ASAPFamilies)
foreach(family cms cms-heap countsketch countsketch-heap ddsketch entropy exact
               haar hll hydra-cms hydra-countsketch hydra-kll kll kmv parametric
               reservoir spacesaving theta univmon)
  add_subdirectory(families/${family})
  add_dependencies(ASAPFamilies ASAPFamily-${family})
endforeach()
