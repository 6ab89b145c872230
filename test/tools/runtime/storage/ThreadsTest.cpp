// Evaluations on several threads give their snapshots' answers while the
// storage changes. `make sanitize-threads` runs this under ThreadSanitizer.

#include "test/tools/runtime/storage/Rig.h"
#include "tools/runtime/storage/StateFile.h"

#include <condition_variable>
#include <random>
#include <thread>
#include <unistd.h>

using namespace asap;
using namespace asap::runtime;

namespace {

constexpr int64_t length = 400, rounds = 150;

/// Hands the newest snapshot to the readers, with a model of what it holds.
class Noticeboard {
public:
  struct Notice {
    Snapshot snapshot;
    Model model;
    int64_t now;
  };

  /// Returns once some reader has begun on it, so the next change runs beside
  /// an evaluation. Null tells the readers to stop.
  void post(std::shared_ptr<const Notice> notice) {
    std::unique_lock locked(lock);
    newest = std::move(notice);
    ++posted;
    changed.notify_all();
    changed.wait(locked, [&] { return !newest || taken == posted; });
  }
  /// Waits for a notice after number `seen`.
  std::shared_ptr<const Notice> take(int64_t &seen) {
    std::unique_lock locked(lock);
    changed.wait(locked, [&] { return posted > seen; });
    seen = taken = posted;
    changed.notify_all();
    return newest;
  }
  /// Leaves the snapshot to its readers, so that the last of them frees it.
  void withdraw() {
    std::scoped_lock locked(lock);
    newest = std::make_shared<Notice>();
  }

private:
  std::mutex lock;
  std::condition_variable changed;
  std::shared_ptr<const Notice> newest;
  int64_t posted = 0, taken = 0;
};

TEST(Threads, EvaluateBesideAppends) {
  ScanPtr scan = scanOfM();
  std::shared_ptr<const Program> program = windowsOf(scan, length);
  std::string path = testing::TempDir() + "state" + std::to_string(getpid());
  Noticeboard board;
  std::atomic<int64_t> checked = 0;
  auto read = [&](bool saves) {
    Evaluator evaluator(program);
    for (int64_t seen = 0; auto notice = board.take(seen);) {
      if (!notice->snapshot.storesVersion)
        continue;
      if (saves && seen % 8 == 0)
        EXPECT_TRUE(saveState(notice->snapshot, path, ""));
      evaluator.begin(notice->snapshot);
      for (int64_t time : {notice->now, notice->now / 100 * 100 - 100})
        expectWindows(evaluator, notice->model, {time - length, time});
      evaluator.end();
      ++checked;
    }
  };
  std::vector<std::jthread> readers;
  for (bool saves : {false, false, true})
    readers.emplace_back(read, saves);

  Storage storage(Storage::Mode::Following);
  Needs needs;
  program->addNeeds(200, needs);
  storage.require(needs);
  Model model;
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  for (int64_t round = 1; round <= rounds; ++round) {
    int64_t now = 37 * round;
    // Mostly new samples, and now and then a change deep in sealed ones.
    Span span{now - (round % 7 ? 37 : 350), now};
    Model page;
    for (int64_t number = round / 5; number < round / 5 + 6; ++number)
      for (int64_t time = span.start + 1; time <= now; ++time)
        page[number][time] = double(random() % 1000);
    replaceIn(storage, model, span, page);
    for (auto &[number, samples] : model)
      samples.erase(samples.begin(), samples.upper_bound(now - 2 * length));
    if (round % 40 == 0) {
      needs.of(scan).listsResets ^= true;
      storage.require(needs);
    }
    storage.setCovered(scan->key, {-never, now});
    storage.setPresent(now);
    storage.settle(now - 20);
    board.post(std::make_shared<Noticeboard::Notice>(
        Noticeboard::Notice{storage.snapshot(), model, now}));
    if (round % 3 == 0)
      board.withdraw();
  }
  board.post(nullptr);
  readers.clear();
  std::filesystem::remove(path);
  EXPECT_GE(checked, rounds);
}

// One thread moves blocks to files and frees them, while another reads them.
TEST(Threads, ReadBlocksThatMoveToFiles) {
  constexpr int64_t page = 40'000, second = 1000;
  ScanPtr scan = scanOfM();
  Needs needs;
  needs.of(scan).allReads =
      TimeSet::present(1, 0).extendedBack(6 * page * second);
  Storage storage(Storage::Mode::Following);
  storage.require(needs);
  LabelSet labels = seriesNumber(0);
  auto valueAt = [](int64_t time) { return std::sqrt(double(time)); };
  std::jthread reader;
  for (int64_t end = page; end <= 10 * page; end += page) {
    SampleBuffer samples;
    for (int64_t i = end - page; i < end; ++i)
      samples.add(i * second, valueAt(i * second));
    Arrival arrival{&labels, samples.run()};
    storage.append({&arrival, 1});
    storage.setPresent(end * second);
    reader = std::jthread([&, snapshot = storage.snapshot()] {
      SampleBuffer room;
      Samples all = snapshot[0].read({0, snapshot[0].size()}, room);
      EXPECT_TRUE(std::ranges::equal(all.times, all.values, {}, valueAt));
    });
  }
  EXPECT_GT(storage.usage().diskBytes, 0u);
}

} // namespace
