// The claims that need no true answer: the laws of empty states, serialization
// and size. Bounds.cpp has the others.

#include "tools/families/Check.h"

#include "dialects/support/Number.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

namespace asap::trials {
namespace {

/// Parameters and rows of one shape, with the reads that they were sized for.
class Case {
public:
  Case(const Family &family, const TrialSize &trialSize, Shape shape,
       uint64_t seed)
      : family(family), params(trialSize.params), seed(seed),
        data(generate(shape, trialSize.rows, family, seed)), oracle(data),
        where(describe(family, params) + " on " + nameOf(shape) + " data") {}

  bool has(const Params &other) const { return params == other; }
  void addReads(const Family::Statistic &statistic) {
    llvm::append_range(probes, oracle.probes(family, statistic));
  }

  // Each throws FamilyError if its claim is false.
  void checkEmpty() const;
  void checkIdentity() const;
  void checkRoundTrip() const;
  void checkDamage() const;
  void checkDeclaredSize() const;
  void checkReportedSize() const;

  const std::string &name() const { return where; }
  bool hasReads() const { return !probes.empty(); }

private:
  Subject subject() const { return {family, params, seed}; }

  std::vector<Estimates> answers(const StateArray &state) const {
    std::vector<Estimates> result;
    result.reserve(probes.size());
    for (const Probe &probe : probes)
      result.push_back(read(state, oracle, probe));
    return result;
  }

  void expect(const StateArray &state, const std::vector<Estimates> &expected,
              const std::string &event) const {
    for (auto [probe, wanted] : llvm::zip(probes, expected))
      if (!agree(read(state, oracle, probe), wanted))
        throw FamilyError(event + " changed " + probe.label);
  }

  const Family &family;
  Params params;
  uint64_t seed;
  Dataset data;
  Oracle oracle;
  std::vector<Probe> probes;
  std::string where;
};

void Case::checkEmpty() const {
  StateArray state = subject().empty();
  for (const Probe &probe : probes)
    if (!read(state, oracle, probe).values.empty())
      throw FamilyError(probe.label + " of no rows gives a row in PromQL");
}

void Case::checkIdentity() const {
  Subject maker = subject();
  StateArray state = maker.build(data);
  std::vector<Estimates> before = answers(state);
  must(maker.empty().merge(state));
  expect(state, before, "being merged into another state");
  must(state.merge(maker.empty()));
  expect(state, before, "merging an empty state");
  if (!family.subtracts())
    return;
  must(state.subtract(maker.empty()));
  expect(state, before, "subtracting an empty state");
}

void Case::checkRoundTrip() const {
  // The reader has a kernel of its own, and a state that is to be replaced.
  for (size_t rows : {size_t(0), data.size()}) {
    StateArray state = subject().build(data.slice(0, rows));
    StateArray copy = subject().build(data.slice(0, data.size() / 2));
    must(copy.deserialize(0, must(state.serialize(0))));
    expect(copy, answers(state), "a round trip");
  }
}

void Case::checkDamage() const {
  StateArray state = subject().build(data.slice(0, data.size() / 2));
  std::vector<Estimates> before = answers(state);
  std::string bytes = must(subject().build(data).serialize(0));
  auto refuse = [&](const std::string &damaged, const llvm::Twine &how) {
    if (state.deserialize(0, damaged))
      throw FamilyError(
          ("it accepted " + llvm::Twine(bytes.size()) + " bytes with " + how)
              .str());
  };
  refuse(bytes + '\0', "one added");
  // Every byte near either end, and a sample of those between.
  size_t stride = bytes.size() / 16 + 1;
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (i >= 16 && i + 16 < bytes.size() && i % stride != 0)
      continue;
    refuse(bytes.substr(0, i), "all but " + llvm::Twine(i) + " cut off");
    std::string flipped = bytes;
    flipped[i] = char(flipped[i] ^ 1 << i % 8);
    refuse(flipped, "a bit of byte " + llvm::Twine(i) + " flipped");
  }
  expect(state, before, "refusing damaged bytes");
}

// A size is a prediction, and allocators round up.
constexpr double sizeFactor = 2, sizeSlack = 256;

void Case::checkDeclaredSize() const {
  double declared =
      family.costs(params, double(data.size()), promisesOf(data, family))
          .stateBytes;
  for (Route route : {Route::Direct, Route::Merged}) {
    if (!llvm::is_contained(routesOf(family), route))
      continue;
    auto held = double(subject().build(Pieces(data, route)).bytes());
    if (!(held <= sizeFactor * declared + sizeSlack))
      throw FamilyError(llvm::formatv(
          "a {0}state of {1} rows takes {2} bytes, and {3} are declared",
          route == Route::Merged ? "merged " : "", data.size(),
          formatBrief(held), formatBrief(declared)));
  }
}

void Case::checkReportedSize() const {
  constexpr size_t count = 16;
  Subject maker = subject();
  maker.build(data); // Lets the family grow any scratch space first.
  auto before = double(llvm::sys::Process::GetMallocUsage());
  StateArray states = maker.empty(count);
  for (size_t slot = 0; slot < count; ++slot)
    maker.update(states, data, slot);
  double taken =
      (double(llvm::sys::Process::GetMallocUsage()) - before) / count;
  double reported = double(states.bytes()) / count;
  // The allocator counts the small blocks that it keeps for reuse as taken.
  if (taken > sizeFactor * reported + 4 * sizeSlack)
    throw FamilyError(
        llvm::formatv("a state allocates about {0} bytes, and reports {1}",
                      formatBrief(taken), formatBrief(reported)));
}

struct Law {
  const char *claim, *meaning;
  void (Case::*check)() const;
  bool needsReads;
};

constexpr std::array laws = {
    Law{"empty state", "gives no row", &Case::checkEmpty, true},
    Law{"merge identity", "an empty state changes nothing, and a source stays",
        &Case::checkIdentity, true},
    Law{"serialization", "a copy gives the same answers", &Case::checkRoundTrip,
        true},
    Law{"damaged bytes", "refused when cut, extended or changed",
        &Case::checkDamage, false},
    Law{"declared size", "a state takes at most twice its predicted bytes",
        &Case::checkDeclaredSize, false},
    Law{"reported size", "a state allocates at most twice what it reports",
        &Case::checkReportedSize, false}};

/// One for each shape and each distinct sizing of the family's statistics.
std::vector<Case> casesFor(const Family &family, const TrialOptions &options) {
  std::vector<Case> cases;
  for (Shape shape : shapes) {
    auto first = ptrdiff_t(cases.size());
    for (const Family::Statistic &statistic : family.statistics()) {
      TrialSize trialSize;
      try {
        trialSize = chooseTrialSize(family, statistic, shape, options);
      } catch (const FamilyError &) {
        continue; // checkBounds reports it.
      }
      auto same = std::find_if(
          cases.begin() + first, cases.end(),
          [&](const Case &each) { return each.has(trialSize.params); });
      (same != cases.end()
           ? *same
           : cases.emplace_back(family, trialSize, shape, options.seed))
          .addReads(statistic);
    }
  }
  return cases;
}

Finding checkLaw(const Law &law, const std::vector<Case> &cases) {
  for (const Case &each : cases) {
    try {
      (each.*law.check)();
    } catch (const FamilyError &error) {
      return {Verdict::Failed, law.claim, each.name() + ": " + error.what()};
    }
  }
  if (cases.empty())
    return {Verdict::Untested, law.claim, "no parameters meet the target"};
  if (law.needsReads && llvm::none_of(cases, std::mem_fn(&Case::hasReads)))
    return {Verdict::Untested, law.claim, "no statistic's meaning is known"};
  return {Verdict::Passed, law.claim, law.meaning};
}

} // namespace

std::vector<Finding> checkFamily(const Family &family,
                                 const TrialOptions &options) {
  std::vector<Finding> findings;
  std::string current;
  auto checkAll = [&] {
    for (const Family::Statistic &statistic : family.statistics()) {
      current = statistic.name;
      llvm::append_range(findings, checkBounds(family, statistic, options));
    }
    std::vector<Case> cases = casesFor(family, options);
    for (const Law &law : laws) {
      current = law.claim;
      if (law.check != &Case::checkIdentity ||
          family.mergeRule() != MergeRule::None)
        findings.push_back(checkLaw(law, cases));
    }
  };
  llvm::CrashRecoveryContext::Enable();
  if (!llvm::CrashRecoveryContext().RunSafely(checkAll))
    findings.push_back({Verdict::Failed, current,
                        "it crashed, and its later claims were not tested"});
  llvm::CrashRecoveryContext::Disable();
  return findings;
}

} // namespace asap::trials
