#include "tools/asap/TableFiles.h"

#include "tools/asap/Command.h"

using namespace mlir;

namespace asap {

static auto isNamed(StringRef name) {
  return [name](const auto &entry) {
    return name.equals_insensitive(entry.first);
  };
}

void TableFiles::addFlag(Flags &flags) {
  auto add = [this](StringRef text) -> Usage {
    auto [name, path] = text.split('=');
    if (name.empty() || path.empty())
      return tl::unexpected(("expected NAME=FILE, found '" + text + "'").str());
    if (llvm::any_of(paths, isNamed(name)))
      return tl::unexpected(("the table '" + name + "' is given twice").str());
    paths.emplace_back(name, path);
    return {};
  };
  flags.add("--table", "NAME=FILE",
            "Read a table from a CSV, Parquet or JSON file", add,
            Flags::Times::Many);
}

const tables::Database *TableFiles::getDatabase() {
  if (database)
    return &*database;
  // Synthetic rows are few, and on one thread a seed always gives the same
  // results.
  auto opened = tables::Database::open(/*threads=*/empty() ? 1 : 0);
  if (opened)
    return &database.emplace(*opened);
  (void)reportFailure(opened.error());
  return nullptr;
}

std::optional<tables::TableFile> TableFiles::open(const std::string &path) {
  const tables::Database *reader = getDatabase();
  if (!reader)
    return std::nullopt;
  auto file = tables::TableFile::open(*reader, path);
  if (file)
    return *file;
  llvm::errs() << file.error() << '\n';
  return std::nullopt;
}

void TableFiles::offerSchemas(input::Inputs &inputs, MLIRContext &context) {
  for (const auto &[name, path] : paths) {
    auto infer = [this, &path, &context]() -> std::optional<sql::Table> {
      std::optional<tables::TableFile> file = open(path);
      if (!file)
        return std::nullopt;
      std::vector<std::string> warnings;
      auto table = file->inferSchema(&context, warnings);
      for (const std::string &warning : warnings)
        llvm::errs() << warning << '\n';
      if (table)
        return *table;
      llvm::errs() << table.error() << '\n';
      return std::nullopt;
    };
    inputs.tableFiles.push_back({name, path, infer});
  }
}

LogicalResult TableFiles::load(pre::SourceOp source) {
  StringRef name = source.getSymName();
  auto given = llvm::find_if(paths, isNamed(name));
  // `--table events=FILE` serves `prod.events`, and then no other schema's.
  if (given == paths.end())
    given = llvm::find_if(paths, [&](const auto &entry) {
      return sql::mayNameOneTable(entry.first, name) &&
             sql::mayNameOneTable(
                 served.try_emplace(entry.first, name).first->second, name);
    });
  if (given == paths.end())
    return reportFailure("the table '" + name + "' has no rows: give --table " +
                         name + "=FILE");
  std::optional<tables::TableFile> file = open(given->second);
  if (!file)
    return failure();
  tables::Status loaded = file->load(source);
  return loaded ? success() : reportPlaced(loaded.error());
}

} // namespace asap
