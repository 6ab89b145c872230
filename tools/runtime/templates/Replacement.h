// The replacement text of `label_replace` and `reReplaceAll`.

#ifndef ASAP_TOOLS_RUNTIME_TEMPLATES_REPLACEMENT_H
#define ASAP_TOOLS_RUNTIME_TEMPLATES_REPLACEMENT_H

#include <re2/re2.h>
#include <string>

namespace asap::runtime {

/// Fills `$1`, `$name` and `${name}` in `replacement` with what the groups of
/// `pattern` captured, and turns `$$` into `$`. A group that does not exist
/// gives nothing, and any other `$` stands for itself.
std::string fillReplacement(std::string_view replacement, const RE2 &pattern,
                            const re2::StringPiece *groups);

} // namespace asap::runtime

#endif // ASAP_TOOLS_RUNTIME_TEMPLATES_REPLACEMENT_H
