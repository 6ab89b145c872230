// The SQL that random workloads are made of.
//
// In a production, `$a` and `$b` are fresh table aliases, and `{symbol}` is
// expanded. `{symbol:ab}` expands it with those aliases in scope: `{t}` is one
// of them, and `{outer}` is one from the scope around them. `{=symbol}` gives
// the same text throughout a query, and often in the next. A production that
// starts with `+` nests, and is left out past some depth. `$$` is a dollar
// sign.

#ifndef ASAP_TEST_TOOLS_EQUIVALENCE_SQLGRAMMAR_H
#define ASAP_TEST_TOOLS_EQUIVALENCE_SQLGRAMMAR_H

#include <map>
#include <string_view>
#include <vector>

namespace asap::test {

using Grammar = std::map<std::string_view, std::vector<std::string_view>>;

/// Starts at `relational` or `streaming`. Only the outermost ORDER BY and LIMIT
/// leave a choice of answers. The tables are those of RandomSql.cpp.
const Grammar &getSqlGrammar();

/// The part of it that starts at `edgy` or `edgyStreaming`.
const Grammar &getSqlEdgeCases();

/// The part of it that starts at `rollup`.
const Grammar &getSqlRollups();

} // namespace asap::test

#endif // ASAP_TEST_TOOLS_EQUIVALENCE_SQLGRAMMAR_H
