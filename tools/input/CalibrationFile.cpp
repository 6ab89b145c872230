#include "tools/input/CalibrationFile.h"

#include "tools/input/NamedFile.h"

using namespace llvm;

namespace asap::input {

void readCalibration(const Field &name, std::map<std::string, double> &costs,
                     Builder &builder) {
  std::unique_ptr<YamlFile> file =
      readNamedFile(name, "a calibration", builder.getMessages());
  if (!file)
    return;
  Field root(file->documents[0], "a calibration", builder.getMessages());
  if (!root.checkKeys({"version", "series", "table"}))
    return;
  for (StringRef engine : {"series", "table"}) {
    SmallVector<StringRef> keys = {
        "op",           "item", "select", "add",  "order", "distinct", "state",
        "stored_state", "byte", "edge",   "keep", "feed",  "kernel"};
    if (engine == "series")
      keys.append({"decode", "ends"});
    if (root[engine].checkKeys(keys))
      for (const auto &[key, value] : root[engine].getEntries())
        builder.state(costs, (engine + "." + key).str(), value.get(parseCost),
                      value);
  }
}

} // namespace asap::input
