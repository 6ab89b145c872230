#include "passes/frontend/sql/Catalog.h"

#include "passes/frontend/sql/Table.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap::sql {

Catalog::Catalog(ModuleOp module) : module(module) {
  for (auto source : module.getOps<pre::SourceOp>())
    if (source.getTable())
      tables[withoutSchema(source.getSymName()).lower()].push_back(source);
}

Result<pre::SourceOp> Catalog::findDeclared(StringRef name,
                                            size_t position) const {
  SmallVector<pre::SourceOp> best;
  size_t bestFit = 0;
  for (pre::SourceOp source : tables.lookup(withoutSchema(name).lower())) {
    StringRef declared = source.getSymName();
    if (declared == name)
      return source;
    if (!mayNameOneTable(declared, name))
      continue;
    // The more of the name that agrees, the better, and all of both is best.
    size_t fit = std::min(declared.size(), name.size()) +
                 size_t{declared.size() == name.size()};
    if (fit > bestFit)
      best.clear();
    if (fit >= bestFit)
      best.push_back(source);
    bestFit = std::max(bestFit, fit);
  }
  if (best.empty())
    return fail(position, "unknown table " + quote(name) +
                              ": declare it with CREATE TABLE or 'columns'");
  if (best.size() == 1)
    return best[0];
  StringRef first = best[0].getSymName(), second = best[1].getSymName();
  return fail(position,
              "the table " + quote(name) + " is ambiguous: " +
                  (first.equals_insensitive(second)
                       ? "several differ only in case"
                       : "it may be " + quote(first) + " or " + quote(second)));
}

Result<pre::SourceOp> Catalog::find(ArrayRef<StringRef> path,
                                    size_t position) const {
  std::string name = llvm::join(path, ".");
  Result<pre::SourceOp> found = findDeclared(name, position);
  if (!found)
    return found;
  pre::SourceOp source = *found;
  OpBuilder builder(source);
  if (source.getSymName().size() != name.size()) {
    pre::SourceOp &copy = copies[StringRef(name).lower()];
    if (!copy && SymbolTable::lookupSymbolIn(module, name))
      return fail(position, quote(name) + " is a metric, and not a table");
    if (!copy) {
      builder.setInsertionPointAfter(source);
      copy = cast<pre::SourceOp>(builder.clone(*source));
      copy.setSymName(name);
      copy.removePathAttr();
    }
    source = copy;
  }

  // A dot may also be part of one quoted name.
  if (!source.getPath() && StringRef(name).contains('.'))
    source.setPathAttr(builder.getStrArrayAttr(path));
  if (source.getPath() && source.getPath()->size() != path.size())
    return fail(position, "the table " + quote(name) +
                              " is ambiguous: another query quotes it "
                              "differently");
  return source;
}

} // namespace asap::sql
