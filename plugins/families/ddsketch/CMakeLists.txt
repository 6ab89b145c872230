asap_add_family(ddsketch SOURCES DDSketch.cpp)
