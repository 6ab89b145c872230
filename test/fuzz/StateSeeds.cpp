// Writes states of every family into a folder, as State.cpp reads them.

#include "plugins/host/Registry.h"
#include "test/fuzz/Fuzzer.h"
#include "test/fuzz/Rows.h"
#include "tools/support/Installation.h"

#include <fstream>

using namespace asap;
using namespace asap::fuzz;

/// Small ones, so that a short state is past its exact phase.
static Params paramsOf(const Family &family, double size) {
  Params params;
  for (const Family::Parameter &each : family.parameters())
    params.push_back(
        std::clamp(each.isInteger ? size : 0.1 / size, each.min, each.max));
  return params;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    llvm::errs() << "usage: " << argv[0] << " FOLDER\n";
    return 2;
  }
  Registry registry = must(loadFamilies());
  unsigned files = 0;
  for (const Family *family : registry.families())
    for (double size : {1, 3})
      for (size_t rows : {0, 1, 2, 9, 40, 150}) {
        Params params = paramsOf(*family, size);
        StateArray state(must(Kernel::create(*family, params)), 1);
        must(addRows(state, *family, rows, 0, int32_t(files % 3)));
        std::string bytes = must(state.serialize(0));
        bytes.resize(bytes.size() - sizeof(uint64_t));

        std::ofstream file(std::string(argv[1]) + '/' +
                           std::to_string(files++));
        file << family->name();
        for (double param : params)
          file << ' ' << param;
        require(bool(file << '\n' << bytes << std::flush), "cannot write");
      }
  return 0;
}
