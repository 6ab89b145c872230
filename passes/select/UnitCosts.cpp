#include "passes/select/UnitCosts.h"

using namespace mlir;

namespace asap {

UnitCosts UnitCosts::defaults() {
  return {.series = {.op = 310,
                     .item = 8.51,
                     .select = 85.4,
                     .add = 1.37,
                     .order = 5.65,
                     .distinct = 5.65,
                     .state = 56.7,
                     .storedState = 3.81,
                     .byte = 1,
                     .edge = 200,
                     .keep = 43.1,
                     .feed = 12.8,
                     .kernel = 0.529},
          .table = {.op = 1'030'000,
                    .item = 31,
                    .select = 3.16,
                    .add = 2.08,
                    .order = 45.7,
                    .distinct = 68.8,
                    .state = 817,
                    .storedState = 292,
                    .byte = 1.76,
                    .edge = 92.7,
                    .keep = 55.3,
                    .feed = 3.62,
                    .kernel = 0.958}};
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
  for (auto [engine, costs] :
       {std::pair("series.", &series), std::pair("table.", &table)})
    for (auto [name, field] : fields)
      all.emplace_back(std::string(engine) + name, &(costs->*field));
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
