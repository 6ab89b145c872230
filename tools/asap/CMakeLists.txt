add_executable(asap
  CalibrateCommand.cpp FactsCommand.cpp FamiliesCommand.cpp Flags.cpp
  ImportCommand.cpp Main.cpp Output.cpp PlanCommand.cpp RunCommand.cpp Session.cpp
  TableData.cpp TableFiles.cpp)
target_link_libraries(asap PRIVATE
  ASAPCalibrate ASAPFacts ASAPFamilyTools ASAPImporter ASAPPasses ASAPReport ASAPRun)
asap_use_mlir(asap)
add_dependencies(asap ASAPFamilies ASAPProfiles)
add_subdirectory(export)
