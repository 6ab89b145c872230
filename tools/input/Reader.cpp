#include "tools/input/Reader.h"

#include "tools/input/Contents.h"
#include "tools/input/Limits.h"
#include "tools/input/QueryLog.h"
#include "tools/input/RuleFile.h"
#include "tools/input/RulesReply.h"
#include "tools/input/Sources.h"
#include "tools/input/WorkloadFile.h"
#include "tools/input/dashboard/Dashboard.h"
#include "tools/input/dashboard/GrafanaAlerts.h"
#include "tools/support/InputFiles.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>
#include <set>

using namespace llvm;
namespace fs = std::filesystem;

namespace asap::input {
namespace {

struct File {
  std::string path;
  Contents contents;
  /// The files that each of its includes reaches.
  std::vector<std::pair<Include, std::vector<File *>>> includes;
  bool isOpen = true;
  /// By the command line or an include, and not only found in a folder.
  bool isNamed = false;
  /// What includes give its queries, and the include that last added to it.
  Settings defaults;
  Position defaultsPosition;
  /// Of the servers whose `rule_files` name it.
  std::optional<ServerConfig> server;
};

/// Finds every file before it reads any query, so that a file reached twice
/// gets its include's defaults whichever way it was reached first.
class Reader {
public:
  ReadResult read(const Inputs &inputs) {
    std::vector<File *> roots;
    for (const std::string &path : inputs.paths)
      open(path, nullptr, roots);
    for (const File *file : reverse(order))
      passDefaultsDown(*file);

    Builder builder(messages);
    builder.getGivenValues().values = inputs.variables;
    std::vector<Alteration> alterations;
    for (const File *file : order)
      append_range(alterations, file->contents.sql.alterations);
    // Tables come first, so that a file may give facts of one declared later.
    for (File *file : order) {
      for (auto &[table, position] : file->contents.sql.tables)
        if (applyAlterations(table, alterations, messages))
          builder.declareTable(std::move(table), position);
      for (const Document &document : file->contents.documents)
        if (document.kind == Document::Kind::Workload)
          declareTables(document.root, builder);
    }
    // IR is not parsed yet, and declares the tables that it reads.
    bool hasIR =
        any_of(order, [](File *file) { return bool(file->contents.ir); });
    for (const auto &[name, path, inferSchema] : inputs.tableFiles) {
      if (hasIR || builder.findTable(name))
        continue;
      std::optional<sql::Table> table = inferSchema();
      if (!table)
        return {std::nullopt, messages.take()};
      table->name = name;
      builder.declareTable(std::move(*table), {path, 1, 1});
    }
    for (File *file : order) {
      Settings defaults = file->defaults.over(inputs.defaults);
      if (file->contents.ir)
        builder.addIR(std::move(*file->contents.ir));
      for (Query &query : file->contents.sql.queries) {
        query.settings = query.settings.over(defaults);
        builder.addQuery(std::move(query));
      }
      for (const Document &document : file->contents.documents) {
        auto read = [&] {
          readDocument(document, defaults, serverOf(*file, defaults), builder);
        };
        // What a workload file states may change what other queries mean.
        if ((file->isNamed && !document.isEmbedded) ||
            document.kind == Document::Kind::Workload)
          read();
        else
          builder.tryOrSkip(read);
      }
    }
    logs.addQueries(
        [&](const std::string &path) {
          auto file = find_if(order, [&](File *f) { return f->path == path; });
          return file == order.end() ? inputs.defaults
                                     : (*file)->defaults.over(inputs.defaults);
        },
        builder);
    for (const auto &[language, text] : inputs.texts)
      builder.addWrittenQuery(
          {.text = text,
           .position = {"<" + spell(language).str() + ">", 1, 1},
           .settings = Settings{language}.over(inputs.defaults)});

    noteUnusedValues(builder.getGivenValues());
    if (messages.getErrorCount() > 0)
      return {std::nullopt, messages.take()};
    ReadResult result = {builder.finish(), messages.take()};
    if (!servers.empty())
      settleSubqueryStep(servers, firstServer, *result.workload);
    for (File *file : order)
      std::ranges::move(file->contents.files, std::back_inserter(result.files));
    return result;
  }

private:
  /// The only server among the inputs runs all their rules, wherever it keeps
  /// its copies. A stated `every` still holds for those that it does not name.
  ServerConfig serverOf(const File &file, const Settings &defaults) const {
    if (file.server || servers.size() != 1)
      return file.server.value_or(ServerConfig());
    ServerConfig only = servers[0];
    if (defaults.every)
      only.interval.reset();
    return only;
  }

  static void readDocument(const Document &document, const Settings &defaults,
                           const ServerConfig &server, Builder &builder) {
    const Field &root = document.root;
    switch (document.kind) {
    case Document::Kind::Workload:
      return readWorkloadFile(root, defaults, builder);
    case Document::Kind::Rules:
      return readRuleGroups(root, defaults, server, builder);
    case Document::Kind::VictoriaRules:
      return readRuleGroups(root, Settings{Language::MetricsQL}.over(defaults),
                            {}, builder);
    case Document::Kind::RulesReply:
      return readRulesReply(root, defaults, server, builder);
    case Document::Kind::Dashboard:
      return readDashboard(root, defaults, builder);
    case Document::Kind::GrafanaAlerts:
      return readGrafanaAlerts(root, defaults, builder);
    case Document::Kind::ServerConfig:
      return;
    }
  }

  void noteUnusedValues(const GivenValues &given) {
    std::vector<StringRef> known(given.known.begin(), given.known.end());
    for (const auto &[name, values] : given.values)
      if (!given.known.contains(name))
        messages.add(Severity::Note, {"--var"},
                     "no input has a variable " + quote(name) +
                         didYouMean(findNearest(name, known)));
  }

  /// Adds the files that `path` stands for to `found`. `include` is null for
  /// the command line.
  void open(const std::string &path, const Include *include,
            std::vector<File *> &found) {
    sys::fs::file_status status;
    if (path != "-") {
      if (std::error_code error = sys::fs::status(path, status)) {
        if (include)
          messages.error(include->position,
                         "cannot read '" + path + "': " + error.message());
        else
          messages.error({path}, "cannot read it: " + error.message());
        return;
      }
    }
    if (sys::fs::is_directory(status)) {
      std::set<sys::fs::UniqueID> folders = {status.getUniqueID()};
      return openFolder(path, folders, found, /*isNamed=*/true);
    }
    File &file = openFile(path, status.getUniqueID(), /*isNamed=*/true);
    if (!file.isOpen)
      return found.push_back(&file);

    std::string cycle;
    for (const File *link : make_range(find(stack, &file), stack.end()))
      cycle += link->path + " -> ";
    messages.error(include->position, "includes form a cycle: " + cycle + path);
  }

  void skipUnreadable(const std::string &path, std::error_code error) {
    messages.add(Severity::Warning, {path},
                 "skipped: cannot read it: " + error.message());
  }

  /// `folders` are those already entered, which links may lead back to.
  void openFolder(const std::string &path, std::set<sys::fs::UniqueID> &folders,
                  std::vector<File *> &found, bool isNamed) {
    std::vector<std::string> children;
    std::error_code error;
    for (fs::directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error))
      if (!entry->path().filename().string().starts_with('.'))
        children.push_back(entry->path().string());
    if (error && isNamed)
      return messages.error({path}, "cannot read it: " + error.message());
    if (error)
      return skipUnreadable(path, error);
    llvm::sort(children);

    for (const std::string &child : children) {
      sys::fs::file_status status;
      error = sys::fs::status(child, status);
      if (sys::fs::is_directory(status)) {
        if (sys::fs::exists(child + "/" + exportListName))
          messages.add(Severity::Note, {child},
                       "skipped a folder that 'asap export' wrote");
        else if (folders.insert(status.getUniqueID()).second)
          openFolder(child, folders, found, /*isNamed=*/false);
      } else if (error && hasInputExtension(child)) {
        skipUnreadable(child, error);
      } else if (sys::fs::is_regular_file(status) && hasInputExtension(child)) {
        // A file may include the folder that it is in.
        File &file = openFile(child, status.getUniqueID(), /*isNamed=*/false);
        if (!file.isOpen)
          found.push_back(&file);
      }
    }
  }

  File &openFile(const std::string &path, sys::fs::UniqueID id, bool isNamed) {
    auto [entry, isNew] = files.try_emplace(id);
    File &file = entry->second;
    file.isNamed |= isNamed;
    if (!isNew)
      return file;
    file.path = path;
    file.contents = readContents(path, isNamed, logs, messages);
    stack.push_back(&file);
    for (const Document &document : file.contents.documents)
      if (document.kind == Document::Kind::Workload)
        for (Include &include : readIncludes(document.root))
          follow(file, std::move(include));
      else if (document.kind == Document::Kind::ServerConfig)
        followRuleFiles(file, document);
    stack.pop_back();
    file.isOpen = false;
    order.push_back(&file);
    return file;
  }

  void follow(File &file, Include include) {
    if (stack.size() >= maxNesting)
      return messages.error(include.position, "includes nest more than " +
                                                  Twine(maxNesting) + " deep");
    fs::path path = fs::path(file.path).parent_path() / include.path;
    // The shorter spelling is for messages, but a link can make it another
    // file.
    if (sys::fs::equivalent(path.string(), path.lexically_normal().string()))
      path = path.lexically_normal();
    std::vector<File *> found;
    open(path == "-" ? "./-" : path.string(), &include, found);
    file.includes.emplace_back(std::move(include), std::move(found));
  }

  void followRuleFiles(File &file, const Document &document) {
    ServerConfig server;
    std::vector<std::pair<std::string, Position>> paths;
    auto read = [&] {
      server = readServerConfig(document.root);
      // The paths in a ConfigMap are those inside a pod.
      if (!document.isEmbedded)
        paths = findRuleFiles(document.root, messages);
    };
    if (file.isNamed && !document.isEmbedded)
      read();
    else if (!messages.tryOrSkip(read))
      return;
    if (servers.empty())
      firstServer = document.root.getPosition();
    servers.push_back(server);
    for (const auto &[path, position] : paths) {
      sys::fs::UniqueID id;
      if (std::error_code error = sys::fs::getUniqueID(path, id)) {
        skipUnreadable(path, error);
      } else if (stack.size() < maxNesting && sys::fs::is_regular_file(path)) {
        // A pattern such as `*.yml` matches the configuration itself.
        File &rules = openFile(path == "-" ? "./-" : path, id, file.isNamed);
        rules.server = rules.server.value_or(server).alongside(server);
        if (!rules.isOpen)
          file.includes.push_back({{path, position}, {&rules}});
      }
    }
  }

  void passDefaultsDown(const File &file) {
    for (const auto &[include, reached] : file.includes) {
      Settings defaults = include.defaults.over(file.defaults);
      if (defaults == Settings{})
        continue;
      for (File *child : reached) {
        if (child->contents.ir)
          messages.error(include.position,
                         "query defaults do not apply to the IR in '" +
                             child->path + "'");
        // The order matters only where both state a key, and differently.
        Settings both = defaults.over(child->defaults);
        if (both != child->defaults.over(defaults))
          messages.error(include.position, "the defaults for '" + child->path +
                                               "' conflict with those at " +
                                               child->defaultsPosition.str());
        child->defaults = both;
        child->defaultsPosition = include.position;
      }
    }
  }

  Messages messages;
  QueryLogs logs;
  std::vector<ServerConfig> servers;
  Position firstServer;
  std::map<sys::fs::UniqueID, File> files;
  /// The files whose includes are being followed.
  std::vector<File *> stack;
  /// Every file, each after those that it includes.
  std::vector<File *> order;
};
} // namespace

tl::expected<void, std::string> Inputs::addVariable(StringRef binding) {
  auto [name, value] = binding.split('=');
  std::string reference = "$" + name.str();
  std::optional<promql::Reference> read = promql::readReference(reference);
  if (name == binding || !read || StringRef(read->name) != name)
    return tl::unexpected("expected NAME=VALUE, with no '$', found " +
                          quote(binding));
  variables[name.str()].push_back(value.str());
  return {};
}

ReadResult readWorkload(const Inputs &inputs) { return Reader().read(inputs); }

} // namespace asap::input
