// Keeps the tables of docs/reference/promql.md equal to the frontend's own.

#include "passes/frontend/promql/Parser.h"

#include <cstdlib>
#include <fstream>
#include <gmock/gmock.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <map>
#include <sstream>

using namespace asap::promql;

namespace {
/// Names that share the rest of a row, in the order of first appearance.
class Table {
public:
  void add(std::string_view name, const std::string &rest) {
    rows[rest].push_back("`" + std::string(name) + "`");
  }

  std::string render(const std::string &title, const std::string &second,
                     const std::string &third) const {
    std::string text = "\n## " + title + "\n\n| Name | " + second + " | " +
                       third + " |\n| --- | --- | --- |\n";
    for (const auto &[rest, names] : rows)
      text += "| " + llvm::join(names, ", ") + " | " + rest + " |\n";
    return text;
  }

private:
  llvm::MapVector<std::string, std::vector<std::string>,
                  std::map<std::string, unsigned>>
      rows;
};

std::string describeParameters(const FunctionInfo &function) {
  llvm::SmallVector<std::string> types;
  for (char letter : function.parameters)
    types.push_back(typeName(ValueType(letter)));
  if (function.repeats == FunctionInfo::unbounded)
    types.back() = "any number of " + types.back() + "s";
  else if (function.repeats > 1)
    types.back() = "up to " + std::to_string(function.repeats) + " more";
  else if (function.repeats == 1)
    types.back() = "optional " + types.back();
  return types.empty() ? "none" : llvm::join(types, ", ");
}

std::string functionTable(const std::string &title,
                          std::span<const FunctionInfo> entries) {
  Table table;
  for (const FunctionInfo &function : entries)
    if (function.kind != FunctionInfo::StartTimestamp)
      table.add(function.name, describeParameters(function) + " | " +
                                   typeName(function.result));
  return table.render(title, "Arguments", "Result");
}

std::string operatorTable() {
  Table table;
  for (const OperatorInfo &op : operators())
    table.add(op.name,
              std::to_string(op.precedence) + " | " +
                  (op.precedence == powerPrecedence ? "right" : "left"));
  return table.render("Binary operators", "Precedence", "Groups to the");
}

std::string generatedPart() {
  std::string text =
      "\n## Rejected by name\n\n| Reason | Example |\n| --- | --- |\n";
  for (const FeatureInfo &info : unsupportedFeatures())
    text += "| " + unsupportedMessage(info.feature) + " | `" +
            std::string(info.example) + "` |\n";
  text += "\n## Limits\n\nA query has at most " +
          std::to_string(maxQueryBytes) + " bytes and " +
          std::to_string(maxDepth) +
          " levels of nesting. Each operator in a chain such as\n"
          "`a or b or c` counts as a level. A range or a step is at least 1ms, "
          "and a duration at most 292 years.\n";
  return text + operatorTable() + functionTable("Aggregators", aggregators()) +
         functionTable("Functions", functions());
}

TEST(Manual, ListsWhatTheFrontendSupports) {
  std::ostringstream contents;
  contents << std::ifstream(ASAP_PROMQL_PAGE).rdbuf();
  std::string page = contents.str();
  const std::string marker = "<!-- The rest is generated: ASAP_UPDATE_DOCS=1 "
                             "build/bin/PromQLTest -->\n";
  size_t start = page.find(marker);
  ASSERT_NE(start, page.npos) << ASAP_PROMQL_PAGE " lacks the line " << marker;

  std::string fresh = page.substr(0, start) + marker + generatedPart();
  if (std::getenv("ASAP_UPDATE_DOCS"))
    EXPECT_TRUE(std::ofstream(ASAP_PROMQL_PAGE) << fresh << std::flush);
  else
    EXPECT_EQ(page, fresh)
        << "docs/reference/promql.md is stale. Regenerate it with: "
           "ASAP_UPDATE_DOCS=1 build/bin/PromQLTest";
}
} // namespace
