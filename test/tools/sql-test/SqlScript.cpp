#include "test/tools/sql-test/SqlScript.h"

#include "dialects/support/Time.h"
#include "passes/frontend/sql/Schema.h"
#include "test/tools/support/Tally.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using llvm::formatv;

namespace asap::test {

Status SqlScript::obey(StringRef directive, StringRef argument, Query &next) {
  if (directive == "query") {
    next.settings = argument;
  } else if (directive == "op") {
    next.ops += argument.str() + '\n';
  } else if (directive == "result") {
    next.result = argument;
  } else if (directive == "returns") {
    next.returns = argument;
  } else if (directive == "fails") {
    (argument == "maybe" ? next.mayFail : next.fails) = true;
  } else if (directive == "deployment") {
    deployment = argument;
  } else if (directive == "source") {
    auto [table, clauses] = argument.split(' ');
    if (llvm::none_of(tables, [&](auto &known) { return known.name == table; }))
      return fail("no table '{0}' is declared above", table);
    facts[table] = clauses;
  } else if (directive == "at" || directive == "replay") {
    std::vector<int64_t> times;
    for (StringRef word : llvm::split(argument, ' ')) {
      auto time = parseTime(word);
      if (!time)
        return tl::unexpected(time.error());
      times.push_back(*time);
    }
    if (directive == "replay" && times.size() != 2)
      return fail("'replay' takes a start and an end");
    schedules.push_back(directive == "at"
                            ? runtime::Schedule::atInstants(times)
                            : runtime::Schedule::onCadence(times[0], times[1]));
  } else {
    return fail("unknown directive '{0}'", directive);
  }
  return {};
}

Status SqlScript::add(StringRef file, StringRef text) {
  auto placeOf = [&](const char *at) -> std::string {
    return formatv("{0}:{1}", file,
                   text.take_front(at - text.data()).count('\n') + 1);
  };
  auto failAt = [&](const char *at, const std::string &why) {
    return fail("{0}: {1}", placeOf(at), why);
  };
  auto statements = sql::split(text);
  if (!statements)
    return failAt(text.data() + statements.error().position,
                  statements.error().message);

  // A directive is a comment line that opens with one lower-case word and a
  // colon.
  Query next;
  size_t reached = 0;
  auto obeyUpTo = [&](size_t end) -> Status {
    for (StringRef line : llvm::split(text.slice(reached, end), '\n')) {
      if (!line.consume_front("-- "))
        continue;
      StringRef word = line.take_while(llvm::isLower);
      line = line.drop_front(word.size());
      if (!word.empty() && line.consume_front(":"))
        if (Status status = obey(word, line.trim(), next); !status)
          return failAt(word.data(), status.error());
    }
    return {};
  };
  for (const auto &[kind, position, statement] : *statements) {
    if (Status status = obeyUpTo(position); !status)
      return status;
    reached = position + statement.size();
    if (kind == sql::Statement::Kind::Query) {
      next.place = placeOf(statement.data());
      next.text = statement;
      queries.push_back(std::exchange(next, {}));
      continue;
    }
    setup.push_back({placeOf(statement.data()), statement.str()});
    if (kind == sql::Statement::Kind::CreateTable) {
      auto table = sql::parseCreateTable(statement);
      if (!table)
        return failAt(statement.data(), table.error().message);
      tables.push_back(std::move(*table));
    }
  }
  if (Status status = obeyUpTo(text.size()); !status)
    return status;
  if (next.returns || next.fails || next.mayFail || !next.settings.empty() ||
      !next.ops.empty())
    return failAt(text.end(), "a directive needs a query after it");
  return {};
}

std::string SqlScript::printWorkload(ArrayRef<Query> chosen,
                                     MLIRContext &context) const {
  auto quoted = [&](StringRef text) { return StringAttr::get(&context, text); };
  std::string text;
  llvm::raw_string_ostream os(text);
  os << "pre.deployment " << deployment << '\n';
  for (const sql::Table &table : tables)
    os << "pre.source @" << quoted(table.name) << " table "
       << sql::toSchema(&context, table) << ' ' << facts.lookup(table.name)
       << '\n';
  for (auto [index, query] : llvm::enumerate(chosen)) {
    auto [value, type] = StringRef(query.result).split(' ');
    os << query.ops << "pre.query @q" << index << ' ' << value << ' '
       << query.settings << " text sql " << quoted(query.text) << ' ' << type
       << '\n';
  }
  return text;
}

} // namespace asap::test
