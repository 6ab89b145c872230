// `asap export`: plans for an engine, and writes the files that deploy the
// plan.

#include "tools/asap/Session.h"
#include "tools/export/Folder.h"
#include "tools/export/ProfileFile.h"
#include "tools/export/serve/ServeExport.h"
#include "tools/export/sql/SqlExport.h"
#include "tools/input/Field.h"
#include "tools/server/Http.h"

#include "llvm/ADT/StringExtras.h"

namespace asap {
namespace {

input::Parsed<std::string> parseSuffix(llvm::StringRef text) {
  if (!llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    return tl::unexpected<std::string>("use only letters, digits and '_'");
  return text.str();
}

input::Parsed<std::string> parseAddress(llvm::StringRef text) {
  auto address = server::parseListenAddress(text);
  if (!address || address->host.empty() || address->port == 0)
    return tl::unexpected("expected HOST:PORT, found " + quote(text));
  return text.str();
}

class ExportCommand : public Command {
public:
  void addFlags(Flags &flags) override {
    flags.addText("-o", "DIR", "The folder to write", folder);
    session.addFlags(flags);
    // Each kind of target has flags that the other would ignore.
    Flags forSql;
    forSql.addText("--cluster", "NAME",
                   "ClickHouse: create the tables on this cluster",
                   scripts.cluster);
    forSql.addParsed("--local-suffix", "TEXT",
                     "With --cluster: ends the name of a table on each server "
                     "(default: _local)",
                     scripts.localSuffix, parseSuffix);
    forSql.addParsed(
        "--lateness", "DURATION",
        "Spark, DuckDB: how far back a refresh looks for late rows "
        "(default: all the way)",
        scripts.lateness, input::parseOffset);
    flags.addAll(forSql, sqlFlag);
    session.addPrometheusFlags(flags);
    flags.addParsed("--address", "HOST:PORT",
                    "serve: where Prometheus finds the server (default "
                    "127.0.0.1:9095)",
                    address, parseAddress);
  }

  Usage checkUsage() const override {
    if (folder.empty())
      return tl::unexpected<std::string>("name a folder to write with -o");
    return session.checkUsage();
  }

  mlir::LogicalResult run() override {
    if (failed(session.load()))
      return mlir::failure();
    if (session.getTarget() == TargetKind::Embedded)
      return reportFailure(
          "name an engine with --target, or in the deployment: " +
          llvm::join(bundledProfiles(), ", ") +
          ", prometheus, serve, or a profile's path");
    bool isServer = session.getTarget() == TargetKind::Serve;
    if (!isServer && address)
      return reportFailure("--address does not apply to this target");
    bool isSql = session.getTarget() == TargetKind::Sql;
    if (!isSql && !sqlFlag.empty())
      return reportFailure(sqlFlag + " does not apply to this target");
    mlir::FailureOr<Export> made =
        isSql      ? exportToSql(session.getModule(), scripts,
                                 [&] { return session.plan(); })
        : isServer ? serve::exportRules(session.getModule(), session.getFiles(),
                                        address.value_or("127.0.0.1:9095"),
                                        [&] { return session.plan(); })
                   : exportToPrometheus();
    if (failed(made) || failed(session.finish()))
      return mlir::failure();
    if (auto written = writeExport(folder, made->files); !written)
      return reportFailure(written.error());
    llvm::outs() << made->report;
    if (isSql)
      llvm::outs() << "\nTo apply it, follow README.md in " << folder << ".\n";
    return mlir::success();
  }

private:
  mlir::FailureOr<Export> exportToPrometheus() {
    mlir::FailureOr<prometheus::Outcome> outcome = session.planForPrometheus();
    if (failed(outcome))
      return mlir::failure();
    return prometheus::makeExport(*outcome);
  }

  Session session;
  ScriptOptions scripts;
  std::string folder, sqlFlag;
  std::optional<std::string> address;
};
} // namespace

std::unique_ptr<Command> createExportCommand() {
  return std::make_unique<ExportCommand>();
}

} // namespace asap
