add_executable(asap
  CalibrateCommand.cpp EndpointFlags.cpp ExportCommand.cpp FactsCommand.cpp FamiliesCommand.cpp
  Flags.cpp ImportCommand.cpp Main.cpp Output.cpp PlanCommand.cpp RunCommand.cpp
  ServeCommand.cpp Session.cpp TableData.cpp TableFiles.cpp)
target_link_libraries(asap PRIVATE
  ASAPAccelerator ASAPCalibrate ASAPExport ASAPFacts ASAPFamilyTools ASAPImporter ASAPPasses
  ASAPReport ASAPRun ASAPServer)
asap_use_mlir(asap)
add_dependencies(asap ASAPFamilies ASAPProfiles)
