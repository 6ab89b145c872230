// `asap families`: lists the summary families, checks a library's claims, or
// compares families on the user's data.

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "tools/asap/Output.h"
#include "tools/families/Compare.h"
#include "tools/families/DataFile.h"

#include "tools/support/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using llvm::StringRef;

namespace asap {
namespace {
using namespace trials;

auto numberIn(double least, double most) {
  return [=](StringRef text) -> tl::expected<double, std::string> {
    double value = 0;
    if (text.getAsDouble(value) || !(value >= least && value <= most))
      return tl::unexpected("expected a number from " + formatBrief(least) +
                            " to " + formatBrief(most) + ", found " +
                            quote(text));
    return value;
  };
}

auto countIn(uint64_t least, uint64_t most) {
  return [=](StringRef text) -> tl::expected<uint64_t, std::string> {
    uint64_t value = 0;
    if (text.getAsInteger(10, value) || value < least || value > most)
      return tl::unexpected<std::string>(
          llvm::formatv("expected a whole number from {0} to {1}, found {2}",
                        least, most, quote(text)));
    return value;
  };
}

/// `sum, count (exact); quantile (rank)`
std::string describeStatistics(const Family &family) {
  std::string text;
  const auto &all = family.statistics();
  for (size_t i = 0; i < all.size(); ++i) {
    bool isLast = i + 1 == all.size();
    text += all[i].name;
    if (!isLast && all[i + 1].metric == all[i].metric)
      text += ", ";
    else
      text +=
          " (" + std::string(nameOf(all[i].metric)) + (isLast ? ")" : "); ");
  }
  return text;
}

Table listCapabilities(const Registry &registry) {
  constexpr std::array rules = {"no", "disjoint", "ordered", "overlapping"};
  Table table = {
      {"family", "parameters", "input", "merges", "also", "answers"}};
  for (const Family *family : registry.families()) {
    std::vector<StringRef> parameters, also;
    for (const Family::Parameter &parameter : family->parameters())
      parameters.emplace_back(parameter.name);
    for (auto [has, word] : {std::pair(family->rollsUp(), "rolls up"),
                             {family->subtracts(), "subtracts"},
                             {family->deletes(), "deletes"},
                             {family->holdsAllGroups(), "holds all groups"}})
      if (has)
        also.emplace_back(word);
    std::string input = family->takesItems() ? "items" : "values";
    if (family->needsNonNegativeWeights())
      input += ", weights >= 0";
    table.push_back({std::string(family->name()), llvm::join(parameters, ", "),
                     input, rules[static_cast<size_t>(family->mergeRule())],
                     llvm::join(also, ", "), describeStatistics(*family)});
  }
  return table;
}

class FamiliesCommand : public Command {
public:
  void addFlags(Flags &flags) override {
    flags.addList("--family-plugin", "FILE.so", "Load more summary families",
                  plugins);
    flags.addList("--check", "FILE.so",
                  "Test the claims of a library, or of a folder of them",
                  checked);
    flags.addText("--compare", "NAME,...",
                  "Measure families, such as kll:k=200,ddsketch, on --data",
                  compared);
    flags.addText("--data", "FILE", "Values or items, one a line", data.path);
    flags.addText("--column", "NAME",
                  "Read this column of --data, which is CSV", data.column);
    flags.addText("--series", "METRIC",
                  "Read this metric of --data, which is OpenMetrics",
                  data.metric);
    flags.addText("--statistic", "NAME", "Compare only this statistic",
                  statistic);
    flags.addText("--write-accuracy-model", "FILE",
                  "Write the errors that --compare measured", modelPath);
    flags.addParsed("--error", "NUMBER", "Size families for this error",
                    options.error, numberIn(1e-9, 1e9));
    flags.addParsed("--failure", "NUMBER",
                    "The probability of exceeding an error (0.01)",
                    options.failure, numberIn(1e-4, 0.5));
    flags.addParsed("--rows", "N", "The rows in a trial", options.rows,
                    countIn(1, 20'000'000));
    flags.addParsed("--trials", "N", "The number of trials", options.trials,
                    countIn(1, 100'000));
    flags.addParsed("--seed", "N", "Seeds the trials (1)", options.seed,
                    countIn(0, UINT64_MAX));
    flags.addChoice("--format", {"text", "csv"}, "The form of the table",
                    format);
    output.addFlag(flags);
  }

  Usage checkUsage() const override {
    auto wrong = [](const llvm::Twine &why) {
      return tl::unexpected(why.str());
    };
    if (!checked.empty() && !compared.empty())
      return wrong("give --check or --compare, not both");
    if (!checked.empty() && !plugins.empty())
      return wrong("--check loads its own libraries: drop --family-plugin");
    if (compared.empty() != data.path.empty())
      return wrong("--compare and --data need each other");
    if (compared.empty() &&
        !(data.column + data.metric + statistic + modelPath).empty())
      return wrong("--column, --series, --statistic and "
                   "--write-accuracy-model need --compare");
    if (compared.empty() && checked.empty() &&
        (options.error || options.rows || options.trials))
      return wrong("--error, --rows and --trials need --check or --compare");
    if (!data.column.empty() && !data.metric.empty())
      return wrong("give --column or --series, not both");
    size_t needed = trialsNeeded(options.failure);
    if (!modelPath.empty() && options.trials.value_or(needed) < needed)
      return wrong("an accuracy model at failure " +
                   formatBrief(options.failure) + " needs at least " +
                   llvm::Twine(needed) + " trials");
    return {};
  }

  mlir::LogicalResult run() override {
    if (!checked.empty())
      return check();
    auto registry = loadFamilies(plugins);
    if (!registry)
      return reportFailure(registry.error());
    if (!compared.empty())
      return compare(*registry);
    Table table = listCapabilities(*registry);
    return output.write(isCsv() ? formatCsv(table) : formatAligned(table));
  }

private:
  bool isCsv() const { return format == "csv"; }

  mlir::LogicalResult check() const {
    Registry registry;
    for (const std::string &path : checked) {
      auto added = llvm::sys::fs::is_directory(path)
                       ? registry.addFolder(path)
                       : registry.addLibrary(path);
      if (!added)
        return reportFailure(added.error());
    }
    if (registry.families().empty())
      return reportFailure("there is no .so file in " + quote(checked[0]));

    constexpr std::array words = {"passed", "FAILED", "untested"};
    std::array<size_t, words.size()> counts{};
    Table table = {{"family", "verdict", "claim", "detail"}};
    std::string text;
    for (const Family *family : registry.families()) {
      std::string name(family->name());
      Table own;
      for (const Finding &finding : checkFamily(*family, options)) {
        auto verdict = static_cast<size_t>(finding.verdict);
        ++counts[verdict];
        table.push_back({name, words[verdict], finding.claim, finding.detail});
        own.push_back({"", words[verdict], finding.claim, finding.detail});
      }
      text += name + "\n" + formatAligned(own) + "\n";
    }
    auto [passed, failed, untested] = counts;
    text += llvm::formatv("{0} passed, {1} failed, {2} untested\n", passed,
                          failed, untested);
    mlir::LogicalResult written =
        output.write(isCsv() ? formatCsv(table) : text);
    return failed ? mlir::failure() : written;
  }

  mlir::LogicalResult compare(const Registry &registry) {
    auto entrants = parseEntrants(compared, registry);
    if (!entrants)
      return reportFailure(entrants.error());
    for (const Entrant &entrant : *entrants)
      (entrant.family->takesItems() ? data.needsItems : data.needsValues) =
          true;
    auto file = readDataFile(data);
    if (!file)
      return reportPlaced(file.error());
    for (const std::string &warning : file->warnings)
      llvm::errs() << warning << '\n';

    auto result = compareFamilies(*entrants, file->data, statistic, options);
    if (!result)
      return reportFailure(result.error());
    if (!modelPath.empty() && failed(Output(modelPath).write(result->model)))
      return mlir::failure();
    return output.write(isCsv() ? formatCsv(result->table)
                                : formatAligned(transpose(result->table)) +
                                      "\n" + result->caption + "\n");
  }

  std::vector<std::string> plugins, checked;
  std::string compared, statistic, modelPath, format = "text";
  DataRequest data;
  TrialOptions options;
  Output output;
};

} // namespace

std::unique_ptr<Command> createFamiliesCommand() {
  return std::make_unique<FamiliesCommand>();
}

} // namespace asap
