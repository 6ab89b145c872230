// Fuzzes the reader of OpenMetrics. A form feed starts a second file.

#include "tools/runtime/data/OpenMetrics.h"
#include "dialects/support/Time.h"
#include "test/fuzz/Fuzzer.h"
#include "tools/runtime/data/SeriesText.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

#include <fstream>

using namespace asap;
using namespace asap::fuzz;
using llvm::StringRef;

namespace {

struct Folder {
  Folder() {
    require(!llvm::sys::fs::createUniqueDirectory("asap-fuzz", path),
            "cannot make a temporary folder");
  }
  ~Folder() { std::ignore = llvm::sys::fs::remove_directories(path); }

  llvm::SmallString<64> path;
};

tl::expected<LoadedData, std::string> readFiles(StringRef text) {
  static const Folder folder;
  std::string path(folder.path);
  auto [first, second] = text.split('\f');
  for (const auto &[file, contents] :
       {std::pair{path + "/a", first}, {path + "/b", second}}) {
    // Overwriting a file would wait for the disk.
    std::remove(file.c_str());
    std::ofstream(file) << std::string_view(contents);
  }
  return readOpenMetrics(path).map_error([&](const std::string &error) {
    require(error.starts_with(path) && llvm::json::isUTF8(error),
            "the error is not UTF-8 that names a file: " + error);
    return error;
  });
}

std::string print(const MemorySource &source) {
  std::string text;
  for (auto [index, labels] : llvm::enumerate(source.series())) {
    auto [times, values, histograms] = source.samples(index);
    require(!times.empty() && std::ranges::adjacent_find(
                                  times, std::greater_equal()) == times.end(),
            "the times of a series do not increase");
    for (auto [time, value] : llvm::zip_equal(times, values))
      text += formatSeries(labels) + ' ' + formatSampleValue(value) + ' ' +
              formatUnixSeconds(time) + '\n';
  }
  return text;
}

} // namespace

int LLVMFuzzerInitialize(int *, char ***) { return 0; }

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  auto loaded = readFiles({data, size});
  if (!loaded)
    return 0;
  std::string text = print(*loaded->source);
  // The second file has no form feed to end it.
  LoadedData again = must(readFiles('\f' + text));
  require(again.source->series() == loaded->source->series() &&
              print(*again.source) == text,
          "these samples are read back as others:\n" + text);
  return 0;
}
