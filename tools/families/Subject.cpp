#include "tools/families/Subject.h"

#include "dialects/support/Number.h"

#include <cmath>
#include <random>

namespace asap::trials {

std::vector<Route> routesOf(const Family &family) {
  std::vector<Route> routes = {Route::Direct, Route::Restored};
  if (family.mergeRule() != MergeRule::None)
    routes.push_back(Route::Merged);
  if (family.rollsUp())
    routes.push_back(Route::RolledUp);
  if (family.mergeRule() == MergeRule::Overlapping)
    routes.push_back(Route::Overlapped);
  if (family.subtracts())
    routes.push_back(Route::Subtracted);
  if (family.deletes())
    routes.push_back(Route::Deleted);
  return routes;
}

bool countsAsMerged(Route route) {
  return route != Route::Direct && route != Route::Restored &&
         route != Route::Deleted;
}

Pieces::Pieces(const Dataset &data, Route route) : route(route) {
  size_t n = data.size();
  switch (route) {
  case Route::Direct:
    parts = {data};
    break;
  case Route::Restored:
    parts = {data.slice(0, n / 2), data.slice(n / 2, n)};
    break;
  case Route::Merged:
    // From next to nothing up to a quarter of the rows.
    for (size_t i = 0; i < 12; ++i)
      parts.push_back(data.slice(n * i * i * i / 1728,
                                 n * (i + 1) * (i + 1) * (i + 1) / 1728));
    break;
  case Route::RolledUp:
    for (size_t series = 0; series < 5; ++series)
      parts.push_back(data.filter([&](size_t i) { return i % 5 == series; }));
    break;
  case Route::Overlapped:
    // Lopsided, so that counting rows twice shifts quantiles too.
    parts = {data.slice(0, n / 2), data.slice(0, n / 3), data.slice(0, n / 3),
             data.slice(0, n / 4), data.slice(n / 4, n)};
    break;
  case Route::Subtracted:
  case Route::Deleted:
    // Half of these items are among the rows that stay, or all if they are
    // text.
    Dataset earlier{.names = data.names};
    for (size_t i = 0; i < (n + 1) / 2; ++i) {
      Row row = data[i];
      row.time -= data.times.back() - data.times.front() + 1000;
      row.value *= 3;
      row.item += data.names || i % 2 ? 0 : int64_t(1) << 40;
      earlier.add(row);
    }
    parts = {earlier, data};
  }
}

Subject::Subject(const Family &family, const Params &params, uint64_t seed)
    : kernel(must(Kernel::create(family, params, seed))), seed(seed) {}

void Subject::apply(StateArray &states, const Dataset &data, size_t slot,
                    bool removing) const {
  if (data.size() == 0)
    return;
  const Family &family = kernel->family();
  std::vector<AsapColumn> columns;
  if (family.holdsAllGroups())
    columns.push_back({AsapTypeInt64, data.groups.data()});
  if (family.takesItems())
    columns.push_back(data.itemColumn());
  AsapRun run{slot, data.size(), data.times.data(),
              (family.takesItems() ? data.weights : data.values).data()};
  size_t groupColumns = family.holdsAllGroups();
  must(removing ? states.remove({&run, 1}, nullptr, columns, groupColumns)
                : states.update({&run, 1}, nullptr, columns, groupColumns));
}

void Subject::update(StateArray &states, const Dataset &data,
                     size_t slot) const {
  apply(states, data, slot, /*removing=*/false);
}

StateArray Subject::build(const Dataset &data) const {
  StateArray state = empty();
  update(state, data);
  return state;
}

StateArray Subject::build(const Pieces &pieces) const {
  const std::vector<Dataset> &parts = pieces.parts;
  if (pieces.route == Route::Direct)
    return build(parts[0]);
  if (pieces.route == Route::Restored) {
    StateArray state = empty();
    must(state.deserialize(0, must(build(parts[0]).serialize(0))));
    update(state, parts[1]);
    return state;
  }
  if (pieces.route == Route::Subtracted || pieces.route == Route::Deleted) {
    StateArray state = build(parts[0]);
    update(state, parts[1]);
    if (pieces.route == Route::Subtracted)
      must(state.subtract(build(parts[0])));
    else
      apply(state, parts[0], 0, /*removing=*/true);
    return state;
  }

  // Merges in a random tree: of neighbours if order matters, else of any two.
  std::vector<StateArray> states;
  states.reserve(parts.size());
  for (const Dataset &part : parts)
    states.push_back(build(part));
  std::minstd_rand random(seed % std::minstd_rand::modulus);
  bool ordered = pieces.route == Route::Merged &&
                 kernel->family().mergeRule() == MergeRule::Ordered;
  for (size_t n = states.size(); n > 1; --n) {
    size_t to = random() % (ordered ? n - 1 : n);
    size_t from = (to + 1 + (ordered ? 0 : random() % (n - 1))) % n;
    must(states[to].merge(states[from]));
    states.erase(states.begin() + ptrdiff_t(from));
  }
  return std::move(states[0]);
}

Estimates read(const StateArray &state, const Oracle &oracle,
               const Probe &probe) {
  AsapColumn item;
  Estimates answer;
  must(state.estimate(oracle.request(probe, item), answer));
  return answer;
}

std::string describe(const Family &family, const Params &params) {
  std::string text(family.name());
  for (size_t i = 0; i < params.size(); ++i)
    text += ":" + family.parameters()[i].name + "=" + formatNumber(params[i]);
  return text;
}

double binomialTail(size_t count, size_t trials, double p) {
  if (count == 0 || p >= 1)
    return 1;
  auto n = double(trials);
  double sum = 0;
  for (size_t i = count; i <= trials && p > 0; ++i) {
    auto k = double(i);
    sum += std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) -
                    std::lgamma(n - k + 1) + k * std::log(p) +
                    (n - k) * std::log1p(-p));
  }
  return sum;
}

} // namespace asap::trials
