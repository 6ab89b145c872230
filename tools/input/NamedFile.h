// Opens a YAML file that a key or a flag names: a calibration, an accuracy
// model or a profile.

#ifndef ASAP_TOOLS_INPUT_NAMEDFILE_H
#define ASAP_TOOLS_INPUT_NAMEDFILE_H

#include "tools/input/Field.h"

namespace asap::input {

/// The result has one document, of version 1 if it states any. It is null after
/// an error, which calls the file `what`.
std::unique_ptr<YamlFile> readNamedFile(const std::string &path,
                                        const Position &namedAt,
                                        llvm::StringRef what,
                                        Messages &messages);

/// The same for a path relative to the file of `name`. Null too if `name` holds
/// nothing.
std::unique_ptr<YamlFile> readNamedFile(const Field &name, llvm::StringRef what,
                                        Messages &messages);

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_NAMEDFILE_H
