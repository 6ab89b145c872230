#include "tools/input/dashboard/Dashboard.h"

#include "dialects/pre/Duration.h"
#include "tools/input/dashboard/Datasources.h"
#include "tools/input/dashboard/Intervals.h"
#include "tools/input/dashboard/Saved.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace asap::input {
namespace {

/// A panel asks for a point for each pixel of its width, on a screen this wide.
constexpr int64_t screenWidth = 1920;
constexpr int64_t minRefresh = 5 * msPerSecond;

Parsed<TimeRange> readTimeRange(const Field &time) {
  return parseTimeRange(time["from"] ? textOf(time["from"]) : "now-6h",
                        time["to"] ? textOf(time["to"]) : "now");
}

class DashboardReader {
public:
  DashboardReader(const Field &dashboard, const Settings &defaults,
                  Builder &builder)
      : dashboard(dashboard), defaults(defaults), builder(builder),
        range(readTimeRange(dashboard["time"])),
        variables(builder.getGivenValues(), dashboard,
                  range ? range->span : msPerHour) {}

  void read() {
    readRefresh();
    Field elements = dashboard["__elements"];
    if (elements.is(Node::Kind::Mapping))
      for (const auto &[uid, element] : elements.getEntries())
        library.try_emplace(uid, element["model"]);
    else
      for (const Field &element : elements.getItems("a library panel"))
        library.try_emplace(textOf(element["uid"]), element["model"]);
    readPanels(dashboard["rows"], {});
    readPanels(dashboard["panels"], {});
    report();
  }

private:
  /// The variables that a panel and the rows around it repeat by.
  using Repeats = SmallVector<StringRef, 2>;

  /// A target that runs, with the panel that it is in.
  struct Target {
    const Field &panel, &saved;
    int64_t width;
    Datasource::Kind kind;
  };

  void readRefresh() {
    Field refresh = dashboard["refresh"];
    StringRef text = textOf(refresh);
    if (text == "auto" && range)
      defaults.every =
          std::max(divideSpan(range->span, screenWidth), minRefresh);
    else if (text != "auto" && text != "false" && text != "true")
      if (int64_t period = refresh.get(parseInterval).value_or(0))
        defaults.every = std::max(period, minRefresh);
  }

  static Repeats within(Repeats outer, const Field &panel) {
    if (StringRef name = textOf(panel["repeat"]);
        !name.empty() && !is_contained(outer, name))
      outer.push_back(name);
    return outer;
  }

  void readPanels(const Field &list, const Repeats &outer) {
    // An open row holds the panels that follow it.
    Repeats ofRow = outer;
    for (const Field &entry : list.getItems("a panel")) {
      bool isRow = textOf(entry["type"]) == "row";
      if (isRow)
        ofRow = within(outer, entry);
      // Older versions saved the copies that a repeat makes.
      if (entry["repeatPanelId"] || entry["repeatRowId"])
        continue;
      Field panel = entry;
      if (Field link = entry["libraryPanel"]) {
        if (auto model = library.find(textOf(link["uid"]));
            model != library.end())
          panel = model->second;
        else if (!entry["targets"])
          ++missingPanels;
      }
      Repeats repeats = within(within(ofRow, entry), panel);
      int64_t width =
          entry["gridPos"]
              ? screenWidth * countOf(entry["gridPos"]["w"], 12) / 24
              : screenWidth * countOf(entry["span"], 6) / 12;
      readTargets(panel, width, repeats);
      readPanels(entry["panels"], repeats);
    }
  }

  void readTargets(const Field &panel, int64_t width, const Repeats &repeats) {
    std::vector<Field> targets = panel["targets"].getItems("a target");
    // A hidden target still runs if one of Grafana's own expressions reads it.
    StringSet<> read;
    for (const Field &target : targets)
      for (StringRef rest = textOf(target["expression"]); !rest.empty();) {
        StringRef word =
            rest.take_while([](char c) { return isAlnum(c) || c == '_'; });
        read.insert(word);
        rest = rest.substr(word.size() + 1);
      }
    read.erase("");

    for (const Field &target : targets) {
      Datasource source = findDatasource(panel, target, variables);
      Field expr = target["expr"];
      if (source.kind == Datasource::Foreign) {
        ++foreign[tidyName(source.name)];
      } else if (!expr ||
                 (expr.is(Node::Kind::Scalar) && textOf(expr).trim().empty())) {
        ++empty;
      } else if (isTrue(target["hide"]) &&
                 !read.contains(textOf(target["refId"]))) {
        ++hidden;
      } else if (expr.get(parseText)) {
        LocalValues local;
        addCopies({panel, target, width, source.kind}, repeats, local,
                  nameOf(panel, target));
      }
    }
  }

  static std::string nameOf(const Field &panel, const Field &target) {
    std::string file = panel.getPosition().file;
    std::string title = tidyName(textOf(panel["title"]));
    if (title.empty())
      title = tidyName("panel " + textOf(panel["id"]).str());
    std::string id = tidyName(textOf(target["refId"]));
    return tidyName(sys::path::stem(file)) + "/" + title +
           (id.empty() ? "" : "/" + id);
  }

  void addCopies(const Target &target, ArrayRef<StringRef> repeats,
                 LocalValues &local, const std::string &name) {
    if (builder.isFull())
      return;
    if (repeats.empty())
      return addQueries(target, local, name);
    std::vector<std::string> values = variables.getSelection(repeats.front());
    std::optional<std::string> &value = local[repeats.front().str()];
    value.reset();
    if (values.empty())
      addCopies(target, repeats.drop_front(), local, name);
    for (const std::string &selected : values) {
      value = selected;
      addCopies(target, repeats.drop_front(), local,
                values.size() == 1 ? name : name + "/" + tidyName(selected));
    }
  }

  /// Gives `local` the built-in variables.
  Parsed<Range> computeRange(const Target &target, LocalValues &local) {
    auto setting = [&](const Field &field) {
      return variables.fill(textOf(field).trim(), local);
    };
    Parsed<TimeRange> own = range;
    // Between two dates, Grafana ignores a panel's relative time.
    if (std::string from = setting(target.panel["timeFrom"]);
        !from.empty() && (!range || range->isRelative))
      own =
          parseTimeRange(from.starts_with("now") ? from : "now-" + from, "now");
    if (!own)
      return tl::unexpected("its time range: " + own.error());
    endsEarlier |= !own->endsNow || !textOf(target.panel["timeShift"]).empty();

    Parsed<Intervals> intervals = computeIntervals(
        {own->span, countOf(target.panel["maxDataPoints"], target.width),
         setting(target.panel["interval"]), setting(target.saved["interval"]),
         countOf(target.saved["intervalFactor"], 1)});
    if (!intervals)
      return tl::unexpected(intervals.error());
    setBuiltInValues(local, own->span, *intervals);
    return Range{own->span, intervals->step};
  }

  void addQueries(const Target &target, LocalValues local,
                  const std::string &name) {
    const Node &expr = target.saved["expr"].getNode();
    Query query = {name, expr.text, expr.getTextPosition(), defaults};
    if (target.kind == Datasource::VictoriaMetrics)
      query.settings.language = Language::MetricsQL;

    Parsed<Range> graph = computeRange(target, local);
    Parsed<promql::Bindings> bindings = graph.and_then(
        [&](const Range &) { return variables.bind(query.text, local); });
    if (!bindings)
      query.rejected = bindings.error();
    else if (!variables.getFilterInUse().empty())
      query.rejected = "not supported: the ad hoc filter " +
                       quote(variables.getFilterInUse()) +
                       ", which adds matchers to every selector";
    else if (!variables.getGroupingInUse().empty())
      query.rejected = "not supported: the Group by variable " +
                       quote(variables.getGroupingInUse()) +
                       ", which adds keys to aggregates";
    else
      query.variables = std::move(*bindings);

    // With neither key set, it is a graph.
    bool isInstant = isTrue(target.saved["instant"]);
    query.settings.range.reset();
    if (!isInstant || isTrue(target.saved["range"])) {
      Query ranged = query;
      if (graph)
        ranged.settings.range = *graph;
      builder.addQuery(std::move(ranged));
      query.name += "/instant";
    }
    if (isInstant)
      builder.addQuery(std::move(query));
    hasQueries = true;
  }

  void report() {
    auto note = [&](const Twine &text) {
      builder.getMessages().add(Severity::Note, {dashboard.getPosition().file},
                                text);
    };
    std::vector<std::string> skipped;
    auto count = [&](size_t number, StringRef noun, const Twine &rest = "") {
      if (number != 0)
        skipped.push_back(
            (Twine(number) + " " + noun + (number == 1 ? "" : "s") + rest)
                .str());
    };
    count(hidden, "hidden target");
    count(empty, "empty target");
    for (const auto &[source, number] : foreign)
      count(number, "target", " of the data source " + quote(source));
    count(missingPanels, "library panel", " that the file does not hold");
    if (!skipped.empty())
      note("skipped " + join(skipped, ", "));

    for (const std::string &sentence : variables.describeAssumptions())
      note(sentence);
    if (endsEarlier)
      note("a time range that does not end now is planned as one of the same "
           "length that does");
    if (hasQueries && !defaults.every)
      note("the dashboard does not refresh, so its queries are planned to run "
           "once; --every says how often it is opened");
  }

  const Field &dashboard;
  Settings defaults;
  Builder &builder;
  Parsed<TimeRange> range;
  Variables variables;
  /// The library panels that an export brings along.
  StringMap<Field> library;

  size_t hidden = 0, empty = 0, missingPanels = 0;
  std::map<std::string, size_t> foreign;
  bool endsEarlier = false, hasQueries = false;
};
} // namespace

void readDashboard(const Field &dashboard, const Settings &defaults,
                   Builder &builder) {
  DashboardReader(dashboard, defaults, builder).read();
}

} // namespace asap::input
