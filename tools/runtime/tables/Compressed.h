// Checks that a compressed file is whole. DuckDB reads one that is cut short or
// fails its checksum as far as it can, and says nothing.

#ifndef ASAP_TOOLS_RUNTIME_TABLES_COMPRESSED_H
#define ASAP_TOOLS_RUNTIME_TABLES_COMPRESSED_H

#include <string>
#include <tl/expected.hpp>

namespace asap::tables {

tl::expected<void, std::string> checkGzip(const std::string &path);
tl::expected<void, std::string> checkZstd(const std::string &path);

} // namespace asap::tables

#endif // ASAP_TOOLS_RUNTIME_TABLES_COMPRESSED_H
