#include "tools/input/Builder.h"

#include "dialects/pre/Duration.h"
#include "tools/input/Limits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace asap::input {

Deployment &Builder::getDeployment(const Position &statedAt) {
  if (!workload.deployment.position)
    workload.deployment.position = statedAt;
  return workload.deployment;
}

Source &Builder::getSource(const std::string &name, const Position &statedAt) {
  return workload.sources.try_emplace(name, Source{statedAt}).first->second;
}

static bool haveSameShape(const sql::Table &a, const sql::Table &b) {
  auto describe = [](const sql::Table::Column &column) {
    const sql::DataType &type = column.type;
    return std::tuple(StringRef(column.name).lower(), type.kind, type.precision,
                      type.scale, type.dimensions, column.nullable);
  };
  return equal(map_range(a.columns, describe),
               map_range(b.columns, describe)) &&
         std::ranges::is_permutation(a.keys, b.keys);
}

void Builder::declareTable(sql::Table table, const Position &at) {
  Source *&source = tables[StringRef(table.name).lower()];
  if (!source) {
    source = &getSource(table.name, at);
    source->table = std::move(table);
  } else if (!haveSameShape(*source->table, table)) {
    messages.error(at, "the table " + quote(table.name) +
                           " is declared differently at " +
                           source->position.str());
  }
}

Source *Builder::findTable(StringRef name) {
  if (Source *table = tables.lookup(name.lower()))
    return table;
  SmallVector<Source *> found;
  for (const auto &[declared, table] : tables)
    if (declared.size() > name.size() && sql::mayNameOneTable(declared, name))
      found.push_back(table);
  return found.size() == 1 ? found[0] : nullptr;
}

void Builder::checkAgreement(const void *slot, bool agrees,
                             const Field &field) {
  const Position &first =
      firstStated.try_emplace(slot, field.getPosition()).first->second;
  if (!agrees)
    field.error(field.getName() + " conflicts with the value at " +
                first.str());
}

/// What is wrong with settings that may each come from a different place.
static std::string findFault(const Query &query) {
  const Settings &settings = query.settings;
  if (settings.phase.value_or(0) > 0 && !settings.every)
    return "'phase' needs 'every'";
  if (settings.every && settings.phase >= settings.every)
    return "'phase' (" + formatDuration(*settings.phase) +
           ") must be less than 'every' (" + formatDuration(*settings.every) +
           ")";
  if (settings.error >= 1.0 && settings.metric != Metric::Absolute)
    return "'error' must be below 1 unless the metric is absolute: 1% is 0.01";
  if (query.rule && settings.range)
    return "a rule is evaluated at one instant, but its include sets 'range'";
  if (settings.range &&
      settings.range->span / settings.range->step > maxRangeSteps)
    return "a 'range' has at most " + std::to_string(maxRangeSteps) +
           " steps: give it a longer 'step'";
  if (settings.language == Language::SQL && settings.range)
    return "a SQL query is evaluated at one instant, so it has no 'range'";
  return "";
}

static size_t countBytes(const Query &query) {
  size_t bytes = query.name.size() + query.text.size();
  for (const auto &variable : query.variables)
    bytes += sizeof variable + variable.first.size() +
             (variable.second ? variable.second->size() : 0);
  if (query.rule) {
    bytes += query.rule->group.size();
    for (const auto &label : query.rule->labels)
      bytes += sizeof label + label.first.size() + label.second.size();
  }
  return bytes;
}

bool Builder::isFull() const {
  return workload.queries.size() > maxQueries || queryBytes > maxQueryBytes;
}

void Builder::addQuery(Query query) {
  if (isFull())
    return;
  query.text.resize(StringRef(query.text).rtrim().size());
  query.settings.language = query.settings.language.value_or(Language::PromQL);
  if (std::string fault = findFault(query); !fault.empty())
    messages.error(query.position, fault);

  // Most rules have no use for a copy.
  if (query.rule && none_of(query.rule->labels, [](const auto &label) {
        return StringRef(label.second).contains("xternalLabels");
      }))
    query.rule->externalLabels.reset();

  queryBytes += countBytes(query);
  workload.queries.push_back(std::move(query));
  if (isFull())
    reportFull();
}

void Builder::reportFull() {
  messages.error(workload.queries.back().position,
                 "a workload has at most " + Twine(maxQueries) +
                     " queries, and " + Twine(maxQueryBytes / mebibyte) +
                     " MiB of their texts and labels");
}

void Builder::tryOrSkip(function_ref<void()> read) {
  size_t count = workload.queries.size(), bytes = queryBytes;
  if (isFull() || messages.tryOrSkip(read))
    return;
  // Passing a limit is the fault of no one file.
  if (isFull())
    return reportFull();
  workload.queries.resize(count);
  queryBytes = bytes;
}

void Builder::addWrittenQuery(Query query) {
  if (query.settings.language != Language::SQL) {
    Parsed<promql::Bindings> bindings = Variables(given).bind(query.text, {});
    if (bindings)
      query.variables = std::move(*bindings);
    else
      query.rejected = bindings.error();
  }
  addQuery(std::move(query));
}

Workload Builder::finish() {
  // A name that was written down is never displaced by one made up.
  UniqueNames names;
  std::vector<size_t> unsettled;
  for (size_t i = 0; i < workload.queries.size(); ++i) {
    const std::string &name = workload.queries[i].name;
    if (name.empty() || !names.tryTake(name))
      unsettled.push_back(i);
  }
  for (size_t i : unsettled) {
    std::string &name = workload.queries[i].name;
    name = names.take(name.empty() ? "q" + std::to_string(i + 1) : name);
  }
  return std::move(workload);
}

} // namespace asap::input
