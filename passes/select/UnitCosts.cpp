#include "passes/select/UnitCosts.h"

using namespace mlir;

namespace asap {

UnitCosts UnitCosts::defaults() {
  return {.series = {.op = 321,
                     .item = 28.9,
                     .select = 49.7,
                     .add = 1.75,
                     .order = 5.57,
                     .distinct = 5.65,
                     .state = 55.8,
                     .storedState = 2.48,
                     .byte = 1,
                     .edge = 394,
                     .keep = 13.5,
                     .feed = 11.6,
                     .kernel = 0.502,
                     .decode = 0.225,
                     .ends = 40.3},
          .table = {.op = 623'000,
                    .item = 9.53,
                    .select = 11.7,
                    .add = 2.75,
                    .order = 34.4,
                    .distinct = 35.6,
                    .state = 658,
                    .storedState = 177,
                    .byte = 2.3,
                    .edge = 92.6,
                    .keep = 59.9,
                    .feed = 1.96,
                    .kernel = 0.935}};
}

SmallVector<std::pair<std::string, double *>> UnitCosts::entries() {
  using Costs = EngineCosts;
  constexpr std::pair<const char *, double Costs::*> fields[] = {
      {"op", &Costs::op},         {"item", &Costs::item},
      {"select", &Costs::select}, {"add", &Costs::add},
      {"order", &Costs::order},   {"distinct", &Costs::distinct},
      {"state", &Costs::state},   {"stored_state", &Costs::storedState},
      {"byte", &Costs::byte},     {"edge", &Costs::edge},
      {"keep", &Costs::keep},     {"feed", &Costs::feed},
      {"kernel", &Costs::kernel}};
  SmallVector<std::pair<std::string, double *>> all;
  for (auto [name, field] : fields)
    all.emplace_back(std::string("series.") + name, &(series.*field));
  all.emplace_back("series.decode", &series.decode);
  all.emplace_back("series.ends", &series.ends);
  for (auto [name, field] : fields)
    all.emplace_back(std::string("table.") + name, &(table.*field));
  return all;
}

UnitCosts UnitCosts::of(DictionaryAttr calibration) {
  UnitCosts costs = defaults();
  auto entries = costs.entries();
  entries.emplace_back("table.insert_every", &costs.insertEvery);
  // These come first, so that a `distinct` that is given replaces them.
  entries.insert(entries.begin(), {{"series.order", &costs.series.distinct},
                                   {"table.order", &costs.table.distinct}});
  if (calibration)
    for (auto &[name, cost] : entries)
      if (auto given = calibration.getAs<FloatAttr>(name))
        *cost = given.getValueAsDouble();
  return costs;
}

} // namespace asap
