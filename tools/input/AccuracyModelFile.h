// Reads the measured errors that `asap families --compare` writes.

#ifndef ASAP_TOOLS_INPUT_ACCURACYMODELFILE_H
#define ASAP_TOOLS_INPUT_ACCURACYMODELFILE_H

#include "tools/input/Field.h"

namespace asap::input {

/// `name` holds a path, relative to the file that it is in.
std::vector<Measurement> readAccuracyModel(const Field &name,
                                           Messages &messages);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_ACCURACYMODELFILE_H
