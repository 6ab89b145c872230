#include "tools/input/dashboard/Variables.h"

#include "dialects/pre/Duration.h"
#include "passes/frontend/promql/Parser.h"
#include "tools/input/dashboard/Intervals.h"
#include "tools/input/dashboard/Saved.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using asap::promql::Reference;

namespace asap::input {

constexpr StringRef allMarker = "$__all";

void setBuiltInValues(LocalValues &local, int64_t span,
                      const Intervals &intervals) {
  std::string seconds = std::to_string((span + msPerSecond / 2) / msPerSecond);
  local["__range"] = seconds + "s";
  local["__range_s"] = seconds;
  local["__range_ms"] = std::to_string(span);
  local["__interval"] = formatInterval(intervals.step);
  local["__interval_ms"] = std::to_string(intervals.step);
  local["__rate_interval"] = formatDuration(intervals.rateInterval);
  local["__rate_interval_ms"] = std::to_string(intervals.rateInterval);
}

/// `$__from` and `$__to` move with each refresh, so they become expressions of
/// the query's end. Nothing for any other reference in `text`.
static std::optional<std::string> writeRangeEnd(const Reference &reference,
                                                StringRef text,
                                                const LocalValues &local) {
  bool isFrom = reference.name == "__from";
  bool inSeconds = reference.format == "date:seconds";
  auto span = local.find(inSeconds ? "__range_s" : "__range_ms");
  if ((!isFrom && reference.name != "__to") || span == local.end() ||
      reference.place != Reference::Code ||
      (!inSeconds && !reference.format.empty()))
    return std::nullopt;
  if (!inSeconds)
    return "(end() * 1000" + (isFrom ? " - " + *span->second : "") + ")";
  if (!isFrom)
    return "end()";
  return text.take_front(reference.position).rtrim().ends_with("@")
             ? "end() offset " + *span->second + "s"
             : "(end() - " + *span->second + ")";
}

void Variables::Variable::select(std::vector<std::string> values) {
  isAll = is_contained(values, allMarker);
  selected = isAll ? std::vector<std::string>() : std::move(values);
  isMultiple |= isAll || selected.size() > 1;
  bytes = 0;
  for (const std::string &value : getValues())
    bytes += value.size() + 1;
}

/// The values in `a, b\,c, Shown : d`.
static std::vector<std::string> splitOptions(StringRef list) {
  std::vector<std::string> options(1);
  while (!list.empty()) {
    if (list.consume_front(",")) {
      options.emplace_back();
      continue;
    }
    list = list.drop_front(list.starts_with("\\,"));
    options.back() += list.front();
    list = list.drop_front();
  }
  for (std::string &option : options)
    if (size_t colon = option.rfind(" : "); colon != std::string::npos)
      option = StringRef(option).substr(colon + 3).trim().str();
    else
      option = StringRef(option).trim().str();
  std::erase(options, "");
  return options;
}

static std::vector<std::string> readSelection(const Field &current) {
  Field value = current["value"];
  std::vector<std::string> values;
  if (value.is(Node::Kind::List))
    for (const Field &item : value.getItems("a value"))
      values.push_back(textOf(item).str());
  else
    values.push_back(textOf(value).str());
  // Exports blank the value, and Grafana then picks one afresh.
  if (values.size() == 1 && values[0].empty())
    values.clear();
  return values;
}

void Variables::read(const Field &saved, int64_t span) {
  StringRef type = textOf(saved["type"]), query = textOf(saved["query"]);
  StringRef name = textOf(saved["name"]);
  if (type == "adhoc" && saved["filters"].is(Node::Kind::List) &&
      !saved["filters"].getNode().items.empty())
    filterInUse = name;

  Variable variable;
  variable.isMultiple = isTrue(saved["multi"]) || isTrue(saved["includeAll"]);
  variable.allValue = textOf(saved["allValue"]);
  if (type == "datasource")
    variable.datasourceType = query;
  if (type == "custom" || type == "interval")
    variable.options = splitOptions(query);
  if (variable.options.empty())
    for (const Field &option : saved["options"].getItems("an option"))
      if (StringRef value = textOf(option["value"]); value != allMarker)
        variable.options.push_back(value.str());

  std::vector<std::string> values = readSelection(saved["current"]);
  if (type == "groupby" && !values.empty())
    groupingInUse = name;
  if ((type == "constant" && !query.empty()) ||
      ((type == "constant" || type == "textbox") && values.empty()))
    values = {fill(query, {})};
  else if (values.empty() && isTrue(saved["includeAll"]))
    values = {allMarker.str()};
  else if (values.empty() && !variable.options.empty())
    values = {variable.options.front()};

  if (type == "interval" && !values.empty() &&
      (values[0] == "auto" || values[0].starts_with("$__auto"))) {
    StringRef least = saved["auto_min"] ? textOf(saved["auto_min"]) : "10s";
    values = {formatInterval(
        std::max(divideSpan(span, countOf(saved["auto_count"], 30)),
                 parseInterval(least).value_or(0)))};
  }
  variable.select(std::move(values));
  declared[name] = std::move(variable);
}

Variables::Variables(GivenValues &given, const Field &dashboard, int64_t span)
    : given(given), isDashboard(true) {
  // An export for sharing asks for these when it is imported.
  for (const Field &input : dashboard["__inputs"].getItems("an input")) {
    Variable &variable = declared[textOf(input["name"])];
    variable.datasourceType = textOf(input["pluginId"]);
    if (input["value"])
      variable.select({textOf(input["value"]).str()});
  }
  for (const Field &saved :
       dashboard["templating"]["list"].getItems("a variable"))
    read(saved, span);
  for (StringRef name : declared.keys())
    given.known.insert(name.str());
}

const Variables::Variable *Variables::find(StringRef name,
                                           const LocalValues &local) {
  given.known.insert(name.str());
  auto found = declared.find(name);
  const Variable *saved = found == declared.end() ? nullptr : &found->second;
  auto flag = given.values.find(std::string_view(name));
  bool isGiven = flag != given.values.end();

  // A repeat has already taken what is given into account.
  if (auto own = local.find(name.str());
      own != local.end() && (!isGiven || !name.starts_with("__"))) {
    latestLocal = {.isMultiple = saved && saved->isMultiple};
    if (own->second)
      latestLocal.selected = {*own->second};
    return &latestLocal;
  }
  if (!isGiven)
    return saved;
  auto [entry, isNew] = overridden.try_emplace(name);
  if (isNew) {
    entry->second = saved ? *saved : Variable();
    entry->second.select(flag->second);
  }
  return &entry->second;
}

static tl::unexpected<std::string> refuseLength() {
  return tl::unexpected("the values of its variables are longer than " +
                        std::to_string(promql::maxQueryBytes) + " bytes");
}

static Parsed<std::string> applyFormat(ArrayRef<std::string> values,
                                       const Reference &reference,
                                       bool isMultiple) {
  auto list = [&](StringRef separator, auto write) {
    return join(map_range(values, write), separator);
  };
  auto group = [&](StringRef open, const std::string &text, StringRef close) {
    return values.size() == 1 ? text : (open + text + close).str();
  };
  auto quoted = [&](StringRef mark) {
    return list(",", [&](StringRef value) {
      return (mark + replaceAll(value, mark, "\\" + mark.str()) + mark).str();
    });
  };
  auto inQuery = [&](StringRef value) {
    std::string text = isMultiple ? Regex::escape(value) : value.str();
    return reference.place == Reference::Code
               ? text
               : replaceAll(replaceAll(text, "\\", "\\\\"), "\"", "\\\"");
  };
  StringRef format = reference.format;
  if (format.empty())
    return group("(", list("|", inQuery), ")");
  if (format == "regex")
    return group("(", list("|", Regex::escape), ")");
  if (format == "pipe")
    return join(values, "|");
  if (format == "csv" || format == "raw" || format == "join")
    return join(values, ",");
  if (format.consume_front("join:"))
    return join(values, format);
  if (format == "glob")
    return group("{", join(values, ","), "}");
  if (format == "doublequote" || format == "singlequote")
    return quoted(format == "doublequote" ? "\"" : "'");
  return tl::unexpected("not supported: the format " + quote(format) +
                        " of the variable " + quote(reference.name));
}

Parsed<std::optional<std::string>>
Variables::writeAllValue(StringRef text, const LocalValues &local) {
  std::string result;
  size_t copied = 0;
  for (Reference inner : promql::findReferences(text)) {
    const Variable *variable = find(inner.name, local);
    if (!variable)
      continue;
    if (variable->selected.empty() || result.size() > promql::maxQueryBytes)
      return std::nullopt;
    // Here Grafana does not know that it writes for Prometheus.
    if (inner.format.empty())
      inner.format = "glob";
    Parsed<std::string> value = applyFormat(variable->selected, inner, false);
    if (!value)
      return tl::unexpected(value.error());
    result += text.slice(copied, inner.position).str() + *value;
    copied = inner.position + inner.written.size();
  }
  return result + text.substr(copied).str();
}

Parsed<std::optional<std::string>> Variables::write(const Variable &variable,
                                                    const Reference &reference,
                                                    const LocalValues &local) {
  if (variable.isAll && !variable.allValue.empty()) {
    auto value = writeAllValue(variable.allValue, local);
    if (value && !*value && reference.isParameter())
      unbound.emplace(reference.name);
    return value;
  }
  if (variable.bytes > promql::maxQueryBytes)
    return refuseLength();
  if (!variable.getValues().empty())
    return applyFormat(variable.getValues(), reference, variable.isMultiple);
  // Grafana would ask the server for the label's values, and list them.
  if (variable.isAll && reference.place == Reference::Pattern) {
    unlisted.emplace(reference.name);
    return ".+";
  }
  if (reference.isParameter())
    unbound.emplace(reference.name);
  return std::nullopt;
}

Parsed<promql::Bindings> Variables::bind(StringRef text,
                                         const LocalValues &local) {
  promql::Bindings bindings;
  std::set<std::pair<std::string_view, Reference::Place>> seen;
  size_t bytes = 0;
  for (const Reference &reference : promql::findReferences(text)) {
    if (!seen.emplace(reference.written, reference.place).second)
      continue;
    std::string written(reference.written);
    const Variable *variable = find(reference.name, local);
    if (auto time = writeRangeEnd(reference, text, local); time && !variable) {
      bindings.try_emplace(written, time);
      continue;
    }
    // Grafana has other built-in variables, whose values only it knows.
    static const Variable unknown;
    if (!variable && isDashboard && reference.name.starts_with("__"))
      variable = &unknown;
    if (!variable) {
      // Grafana leaves it as it is, which is right for `$name` in a
      // replacement.
      if (isDashboard && reference.place == Reference::Code) {
        bindings[written] = std::nullopt;
      } else if (isDashboard && reference.isParameter()) {
        undeclared.emplace(reference.name);
        bindings.emplace(written, written);
      }
      continue;
    }
    Parsed<std::optional<std::string>> value =
        write(*variable, reference, local);
    if (!value)
      return tl::unexpected(value.error());
    auto [binding, isNew] = bindings.try_emplace(written, *value);
    // The uses of one spelling have one value, which must suit them all.
    if (!isNew &&
        (!*value || (binding->second && reference.place != Reference::Code)))
      binding->second = *value;
    bytes += isNew && *value ? (*value)->size() : 0;
    if (bytes > promql::maxQueryBytes)
      return refuseLength();
  }
  return bindings;
}

std::string Variables::fill(StringRef text, const LocalValues &local) {
  // Such text is a reference or a constant, and never a mixture.
  std::optional<Reference> reference = promql::readReference(text);
  if (reference && reference->written.size() == text.size())
    if (const Variable *variable = find(reference->name, local);
        variable && variable->selected.size() == 1)
      return variable->selected[0];
  return text.str();
}

std::vector<std::string> Variables::getSelection(StringRef name) {
  const Variable *variable = find(name, {});
  return variable ? variable->getValues() : std::vector<std::string>();
}

StringRef Variables::getDatasourceType(StringRef name) const {
  auto saved = declared.find(name);
  return saved == declared.end() ? StringRef() : saved->second.datasourceType;
}

std::vector<std::string> Variables::describeAssumptions() const {
  std::vector<std::string> sentences;
  auto add = [&](const std::set<std::string> &names, StringRef before,
                 StringRef after) {
    if (!names.empty())
      sentences.push_back(
          (before + join(map_range(names, quote), ", ") + after).str());
  };
  add(unbound, "no value is saved for ",
      "; the plan serves any, and a run without --var ignores those matchers");
  add(unlisted, "'All' is saved without its options for ",
      "; the plan serves any value, and a run without --var takes every one");
  add(undeclared, "no variable is declared for ",
      "; as in Grafana, a run without --var matches that text as it stands");
  return sentences;
}

} // namespace asap::input
