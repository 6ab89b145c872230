#include "tools/input/Merge.h"

#include "dialects/pre/Ops.h"
#include "tools/input/UniqueNames.h"

using namespace mlir;

namespace asap {

/// Two statements of one thing as one, or null with `conflict` set to the key
/// that they differ in.
static Attribute unite(Attribute first, Attribute second, StringRef &conflict) {
  if (!first || first == second)
    return second;
  if (isa<ArrayAttr>(first) && isa<ArrayAttr>(second)) {
    auto a = cast<ArrayAttr>(first), b = cast<ArrayAttr>(second);
    return std::is_permutation(a.begin(), a.end(), b.begin(), b.end())
               ? first
               : nullptr;
  }
  if (!isa<DictionaryAttr>(first) || !isa<DictionaryAttr>(second))
    return nullptr;
  NamedAttrList entries(cast<DictionaryAttr>(first));
  for (NamedAttribute entry : cast<DictionaryAttr>(second)) {
    conflict = entry.getName();
    Attribute united =
        unite(entries.get(entry.getName()), entry.getValue(), conflict);
    if (!united)
      return nullptr;
    entries.set(entry.getName(), united);
  }
  return entries.getDictionary(first.getContext());
}

/// Gives `first` the attributes of `second` too.
static LogicalResult absorb(Operation *first, Operation *second) {
  StringRef conflict;
  Attribute united =
      unite(first->getAttrDictionary(), second->getAttrDictionary(), conflict);
  if (!united) {
    InFlightDiagnostic error = second->emitError()
                               << "'" << conflict
                               << "' conflicts with an earlier value";
    error.attachNote(first->getLoc()) << "the earlier value is here";
    return error;
  }
  first->setAttrs(cast<DictionaryAttr>(united));
  return success();
}

/// A time column that either declaration states is no guess.
static void settleTime(pre::SourceOp first, pre::SourceOp second) {
  if (first.getTable() && second.getTable() &&
      first.getGuessedTime() != second.getGuessedTime()) {
    first.setGuessedTime(false);
    second.setGuessedTime(false);
  }
}

OwningOpRef<ModuleOp> mergeModules(std::vector<OwningOpRef<ModuleOp>> modules) {
  ModuleOp merged = *modules.front();
  // Sources by their name, and the deployment under null.
  DenseMap<StringAttr, Operation *> stated;
  input::UniqueNames queryNames, groupNames;

  for (OwningOpRef<ModuleOp> &module : modules) {
    llvm::StringMap<std::string> groups;
    for (Operation &op : llvm::make_early_inc_range(*module->getBody())) {
      if (auto query = dyn_cast<pre::QueryOp>(op)) {
        query.setQueryName(queryNames.take(query.getQueryName()));
        if (std::optional<StringRef> group = query.getGroup()) {
          auto [entry, isNew] = groups.try_emplace(*group);
          if (isNew)
            entry->second = groupNames.take(*group);
          query.setGroup(entry->second);
        }
      } else if (isa<pre::SourceOp, pre::DeploymentOp>(op)) {
        auto source = dyn_cast<pre::SourceOp>(op);
        auto [first, isNew] =
            stated.try_emplace(source ? source.getSymNameAttr() : nullptr, &op);
        if (isNew)
          continue;
        if (source)
          settleTime(cast<pre::SourceOp>(first->second), source);
        if (failed(absorb(first->second, &op)))
          return nullptr;
        op.erase();
      }
    }
    if (*module == merged)
      continue;
    if (failed(absorb(merged, *module)))
      return nullptr;
    merged.getBody()->getOperations().splice(
        merged.getBody()->end(), module->getBody()->getOperations());
  }
  return std::move(modules.front());
}

} // namespace asap
