// The files that deploy a plan on an engine.

#ifndef ASAP_TOOLS_EXPORT_EXPORT_H
#define ASAP_TOOLS_EXPORT_EXPORT_H

#include <map>
#include <string>

namespace asap {

struct Export {
  /// By path, relative to the folder that is written.
  std::map<std::string, std::string> files;
  /// For standard output.
  std::string report;
};

} // namespace asap

#endif // ASAP_TOOLS_EXPORT_EXPORT_H
