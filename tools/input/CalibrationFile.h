// Reads the unit costs that `asap calibrate` writes.

#ifndef ASAP_TOOLS_INPUT_CALIBRATIONFILE_H
#define ASAP_TOOLS_INPUT_CALIBRATIONFILE_H

#include "tools/input/Builder.h"

namespace asap::input {

/// `name` holds the file's path, relative to its own file. Costs are named as
/// in `series.op`.
void readCalibration(const Field &name, std::map<std::string, double> &costs,
                     Builder &builder);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_CALIBRATIONFILE_H
