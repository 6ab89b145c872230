asap_add_unit_test(StorageTest SOURCES FollowingTest.cpp SeriesTest.cpp LINK ASAPInterpreter)
asap_add_unit_test(ThreadsTest SOURCES ThreadsTest.cpp LINK ASAPInterpreter)

# A definition on the target would not match the precompiled header.
set_source_files_properties(FollowingTest.cpp ThreadsTest.cpp PROPERTIES
  COMPILE_DEFINITIONS ASAP_EXACT_FAMILIES="$<TARGET_FILE:ASAPFamily-exact>")
add_dependencies(StorageTest ASAPFamily-exact)
add_dependencies(ThreadsTest ASAPFamily-exact)
