#include "tools/runtime/replay/Agenda.h"

#include "dialects/pre/Duration.h"
#include "dialects/support/Time.h"
#include "tools/runtime/math/EvaluationError.h"

namespace asap::runtime {

Schedule Schedule::onCadence(int64_t start, int64_t end) {
  return {Kind::Cadence, start, end};
}

Schedule Schedule::atInstants(std::vector<int64_t> times) {
  std::ranges::sort(times);
  if (times.empty())
    return {Kind::Instants, 0, 0};
  return {Kind::Instants, times.front(), times.back(), 0, std::move(times)};
}

Schedule Schedule::overRange(int64_t start, int64_t end, int64_t step) {
  return {Kind::Range, start, end, step};
}

int64_t nextOnGrid(int64_t from, int64_t period, int64_t phase) {
  return phase - floorToMultiple(phase - from, period);
}

Agenda::Agenda(const std::vector<Query> &queries, const Schedule &schedule)
    : queries(queries), schedule(schedule) {
  if (schedule.start > schedule.end)
    throw ReplayError("the replay ends before it starts");
  if (schedule.start < -maxTime || schedule.end > maxTime)
    throw ReplayError("the replay is too far from 1970");
  if (schedule.kind == Schedule::Kind::Range &&
      (schedule.step <= 0 || schedule.step > maxDuration))
    throw ReplayError("a range needs a step above 0 and within 292 years");
  for (size_t i = 0; i < queries.size(); ++i)
    firstRun = std::min(firstRun, firstRunOf(i));
  setWarmUps(std::vector(queries.size(), never));
}

void Agenda::setWarmUps(std::vector<int64_t> times) {
  constexpr int64_t mostRuns = 1'000'000'000;
  warmUps = std::move(times);
  due = {};
  for (size_t i = 0; i < queries.size(); ++i) {
    if (warmUps[i] != never &&
        (schedule.start - warmUps[i]) / queries[i].every > mostRuns)
      throw ReplayError("a rule needs more than " + std::to_string(mostRuns) +
                        " runs to warm up from " + formatTime(warmUps[i]) +
                        "; give it a longer interval");
    if (int64_t time = std::min(warmUps[i], firstRunOf(i)); time != never)
      due.emplace(time, i);
  }
}

int64_t Agenda::firstRunFrom(const Query &query, int64_t from) const {
  int64_t time = schedule.end;
  if (schedule.kind == Schedule::Kind::Instants) {
    auto found = std::ranges::lower_bound(schedule.instants, from);
    time = found == schedule.instants.end() ? never : *found;
  } else if (schedule.kind == Schedule::Kind::Range) {
    time = nextOnGrid(from, schedule.step, schedule.start);
  } else if (query.every) {
    time = nextOnGrid(from, query.every, query.phase);
  }
  return time >= from && time <= schedule.end ? time : never;
}

size_t Agenda::take() {
  auto [time, index] = due.top();
  due.pop();
  int64_t again = time + queries[index].every;
  if (!isWarmUp(again))
    again = firstRunFrom(queries[index], std::max(time + 1, schedule.start));
  if (again != never)
    due.emplace(again, index);
  return index;
}

Moment Agenda::firstMoment(const Query &query, int64_t now) const {
  if (schedule.kind == Schedule::Kind::Range)
    return {now, schedule.start, schedule.end, schedule.step};
  return {now - query.range, now - query.range, now, query.step};
}

Demand Agenda::demandOf(size_t index) const {
  const Query &query = queries[index];
  if (schedule.kind == Schedule::Kind::Range)
    return {TimeSet::present(schedule.step, schedule.start, firstRun),
            TimeSet::fixed(schedule.start), TimeSet::fixed(schedule.end)};
  TimeSet runs;
  if (schedule.kind == Schedule::Kind::Cadence)
    runs = TimeSet::present(query.every,
                            query.every ? query.phase : schedule.end, firstRun);
  for (int64_t time : schedule.instants)
    runs.add(TimeSet::present(0, time, firstRun));
  if (warmUps[index] != never)
    runs.add(TimeSet::present(query.every, query.phase, warmUps[index]));
  TimeSet starts = runs.shifted(-query.range);
  if (!query.range)
    return {runs, starts, runs};
  int64_t stepped = floorToMultiple(query.range, query.step);
  return {starts.shifted(stepped).extendedBack(stepped, query.step), starts,
          runs};
}

Reads Agenda::passDemand(const Program &program) const {
  std::vector<Demand> ofQueries(queries.size());
  for (size_t index = 0; index < queries.size(); ++index)
    if (std::min(warmUps[index], firstRunOf(index)) != never)
      ofQueries[index] = demandOf(index);
  Reads reads{{.lastRun = schedule.end}};
  reads.demands = program.addNeeds(ofQueries, reads.needs);
  return reads;
}

} // namespace asap::runtime
