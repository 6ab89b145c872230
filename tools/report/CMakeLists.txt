asap_add_library(ASAPReport MLIR
  SOURCES Explorer.cpp Headline.cpp Html.cpp HtmlReport.cpp Layouts.cpp Overview.cpp PlanGraph.cpp
          Terminal.cpp TextReport.cpp WeakerMetrics.cpp WhyReport.cpp Words.cpp
          MeasuredTimes.cpp
  LINK ASAPPasses ASAPToolSupport)

# The HTML report carries its style and its script.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Page.css Page.js)
file(READ Page.css style)
file(READ Page.js script)
file(CONFIGURE OUTPUT Style.inc @ONLY CONTENT [[
constexpr const char *pageStyle = R"page(@style@)page";
]])
file(CONFIGURE OUTPUT Page.inc @ONLY CONTENT [[
constexpr const char *pageScript = R"page(@script@)page";
]])
