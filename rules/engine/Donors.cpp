#include "rules/engine/Donors.h"

#include "dialects/asap/accuracy/Guarantee.h"
#include "dialects/catalog/Measures.h"
#include "dialects/pre/Expr.h"
#include "dialects/pre/Parameters.h"

using namespace mlir;

namespace asap {

using pre::ExprAttr, pre::ReductionAttr, pre::ReductionKind;

/// Past this many forms of one computation, each gets only two donors, so that
/// the memo grows with the workload and no faster.
constexpr size_t crowded = 32;
/// A form is compared with this many of its neighbours and as many of the
/// widest, so that comparing grows no faster either.
constexpr size_t mostCompared = 1024;
/// A grouping that no query asks for has at most this many keys.
constexpr size_t maxCommonKeys = 4;
/// Conditions are compared term by term, so a longer one takes no part.
constexpr size_t maxTerms = 256;

static bool isGrouped(ReductionAttr keys) {
  return keys.getKind() != ReductionKind::PerEntity;
}

/// The aggregates of series that the queries have as written.
static SmallVector<pre::AggregateOp>
writtenAggregates(const OpGraphCache &opGraph) {
  llvm::SetVector<Operation *> written;
  written.insert_range(opGraph.getOps<pre::QueryOp>());
  SmallVector<pre::AggregateOp> found;
  for (size_t i = 0; i < written.size(); ++i) {
    for (Value input : written[i]->getOperands())
      written.insert(asWritten(input).getDefiningOp());
    if (auto aggregate = dyn_cast<pre::AggregateOp>(written[i]);
        aggregate && !pre::isRelation(aggregate))
      found.push_back(aggregate);
  }
  return found;
}

Donors::Donors(const OpGraphCache &opGraph) {
  for (pre::AggregateOp aggregate : writtenAggregates(opGraph)) {
    pre::MeasureAttr measure = aggregate.getMeasure();
    // A string names a label that the measure overwrites.
    if (aggregate.getScalars().empty() &&
        llvm::none_of(measure.getArguments(),
                      [](ExprAttr given) { return given.asText(); }))
      add(aggregate, aggregate.getReduction(), measure,
          catalog::measure(measure.getName()).is(catalog::Measure::RollsUp));
  }
  for (SummaryAggOp build : opGraph.getOps<SummaryAggOp>()) {
    const Family &family = build.getFamily().getFamily();
    // A group of series has no panes, so its exact result serves as well.
    bool resultServes = family.isExact() && isGrouped(build.getReduction()) &&
                        !pre::isRelation(build.getInput());
    if (!resultServes &&
        llvm::any_of(build->getUsers(),
                     llvm::IsaPred<FinalizeOp, SummaryEstimateOp>))
      add(build, build.getReduction(),
          ArrayAttr::get(build.getContext(),
                         {build.getUpdate(), build.getFamily()}),
          family.rollsUp());
  }
}

const Picks *Donors::picksOf(ExprAttr condition, pre::SchemaType rows) {
  std::unique_ptr<Picks> &known = picks[{condition, rows}];
  if (!known)
    known = std::make_unique<Picks>(condition, rows);
  return known.get();
}

void Donors::add(Operation *op, ReductionAttr keys, Attribute what,
                 bool rollsUp) {
  MLIRContext *context = op->getContext();
  Value rows = op->getOperand(0);
  Lineage lineage(rows);
  if (!lineage.scan && !isExact(rows))
    return;
  ExprAttr condition;
  // Rows that cannot be built again are shared only with their other readers.
  Attribute shape = OpaqueLoc::get(rows.getDefiningOp(), context);
  auto build = dyn_cast<SummaryAggOp>(op);
  if (lineage.scan) {
    condition = lineage.scan.getPredicateAttr();
    if (pre::conjunctsOf(condition).size() > maxTerms)
      return;
    shape = lineage.shapes.back();
    values.try_emplace({shape, condition}, rows);
    // Panes serve any window, so a build can have a donor with another.
    if (build && relativeWindowOf(rows))
      shape = ArrayAttr::get(context, lineage.shapes.front());
  }

  Key sizeKey;
  if (build) {
    sizeKey = {
        shape,
        ArrayAttr::get(
            context, {build.getUpdate(),
                      StringAttr::get(context, build.getFamily().getName())})};
    sizes[sizeKey].insert(build.getFamily());
  }
  // A slice is copied by merging, and Hydra's one state cannot be taken apart.
  if (build && (build.getFamily().getFamily().holdsAllGroups() ||
                build.getFamily().getFamily().mergeRule() == MergeRule::None))
    what = ArrayAttr::get(context, {what, keys, condition ? condition : what});

  // No merge can keep the time column as a key, so these share only as they
  // are.
  if (build &&
      llvm::is_contained(keys.getKeys(), pre::schemaOf(rows).getTime())) {
    what = ArrayAttr::get(context, {what, keys});
    rollsUp = false;
  }

  Pool *&pool = poolsByKey[{
      shape, ArrayAttr::get(context,
                            {what, BoolAttr::get(context, isGrouped(keys))})}];
  if (!pool) {
    pool = &pools.emplace_back();
    pool->rows = pre::schemaOf(lineage.scan ? lineage.scan.getResult() : rows);
    pool->rollsUp = rollsUp && isGrouped(keys);
    if (build && !build.getUpdate().getItemIsSeries())
      pool->items = build.getUpdate().getItem();
  }
  Read read{picksOf(condition, pool->rows), keys};
  pool->members.push_back({op, read});
  places.try_emplace(op, pool, read, sizeKey);
}

const Donors::Group *Donors::groupOf(Operation *op) const {
  auto found = places.find(op);
  return found == places.end() ? nullptr : found->second.pool;
}

ArrayRef<FamilyAttr> Donors::sizesBeside(SummaryAggOp build) const {
  auto found = places.find(build);
  return found == places.end() ? ArrayRef<FamilyAttr>()
                               : sizes.at(found->second.sizes).getArrayRef();
}

static bool isNarrower(const Read &a, const Read &b) {
  auto rank = [](const Read &read) {
    int keys = read.keys.getKeys().size();
    bool isBy = read.keys.getKind() == ReductionKind::By;
    return std::tuple(-int(read.picks->terms.size()), !isBy,
                      isBy ? keys : -keys, StringRef(read.picks->text));
  };
  return rank(a) != rank(b) ? rank(a) < rank(b)
                            : a.keys != b.keys &&
                                  pre::toString(a.keys) < pre::toString(b.keys);
}

static void sortNarrowestFirst(std::vector<Read> &reads) {
  llvm::sort(reads, isNarrower);
  reads.erase(llvm::unique(reads), reads.end());
}

/// Those of the sorted `forms` that `reader` is compared with, in their order.
static std::vector<Read> comparedWith(const Read &reader,
                                      ArrayRef<Read> forms) {
  ArrayRef<Read> widest = forms.take_back(mostCompared),
                 rest = forms.drop_back(widest.size());
  size_t place = llvm::lower_bound(rest, reader, isNarrower) - rest.begin();
  std::vector<Read> compared =
      rest.take_front(std::max(place + mostCompared / 2, mostCompared))
          .take_back(mostCompared);
  llvm::append_range(compared, widest);
  return compared;
}

static SmallVector<ExprAttr> commonTerms(ArrayRef<ExprAttr> terms,
                                         const Picks &other) {
  return llvm::filter_to_vector(terms, [&](ExprAttr term) {
    return llvm::is_contained(other.terms, term) && !pre::readsParameter(term);
  });
}

static bool readsParameter(const Read &read) {
  return llvm::any_of(read.picks->terms, pre::readsParameter);
}

void Donors::fill(Pool &pool) {
  std::vector<Read> asked;
  for (const Member &member : pool.members)
    asked.push_back(member.read);
  sortNarrowestFirst(asked);
  auto picksWith = [&](ArrayRef<ExprAttr> terms) {
    return picksOf(pre::makeAnd(terms), pool.rows);
  };
  auto propose = [&](const Read &reader, const Picks *wider) {
    ReductionAttr keys = keysToSlice(reader, *wider, pool.rows);
    if (!keys || (keys != reader.keys && !pool.rollsUp) ||
        (keys.getKind() == ReductionKind::By &&
         llvm::any_of(pool.items, [&](pre::ColumnAttr item) {
           return llvm::is_contained(keys.getKeys(), item);
         })))
      return ReductionAttr();
    pool.common.push_back({wider, keys});
    return keys;
  };

  auto everywhere = llvm::to_vector(asked[0].picks->terms);
  for (const Read &read : asked)
    everywhere = commonTerms(everywhere, *read.picks);
  const Picks *widest = picksWith(everywhere);
  SmallVector<pre::ColumnAttr> allKeys;
  for (const Read &reader : asked) {
    if (ReductionAttr keys = propose(reader, widest);
        keys && keys.getKind() == ReductionKind::By)
      llvm::append_range(allKeys, keys.getKeys());
    if (readsParameter(reader))
      propose(reader,
              picksWith(commonTerms(reader.picks->terms, *reader.picks)));
    else
      pool.computed.push_back(reader);

    // What it has in common with its nearest neighbour, and the narrowest
    // selection that holds its own.
    SmallVector<ExprAttr> nearest = everywhere;
    const Picks *around = nullptr;
    for (const Read &other : comparedWith(reader, asked)) {
      if (other.picks == reader.picks)
        continue;
      if (!around && reader.picks->implies(*other.picks) &&
          !readsParameter(other))
        around = other.picks;
      if (other.picks->terms.size() <= nearest.size())
        continue;
      SmallVector<ExprAttr> common =
          commonTerms(reader.picks->terms, *other.picks);
      if (common.size() > nearest.size() &&
          common.size() < reader.picks->terms.size())
        nearest = common;
    }
    propose(reader, picksWith(nearest));
    if (around)
      propose(reader, around);
  }
  if (auto finest = ReductionAttr::get(pool.rows.getContext(),
                                       ReductionKind::By, allKeys);
      pool.rollsUp && finest.getKeys().size() <= maxCommonKeys)
    pool.common.push_back({widest, finest});

  sortNarrowestFirst(pool.common);
  // A form with one reader saves nothing, unless it spares state a parameter.
  llvm::erase_if(pool.common, [&](const Read &form) {
    if (llvm::is_contained(asked, form))
      return true;
    unsigned uses = 0;
    return llvm::none_of(asked, [&](const Read &reader) {
      return form.serves(reader, pool.rows) &&
             (++uses > 1 || readsParameter(reader));
    });
  });
}

ArrayRef<Read> Donors::of(Operation *op) {
  auto found = places.find(op);
  if (found == places.end())
    return {};
  Pool &pool = *found->second.pool;
  Read reader = found->second.read;
  if (pool.picked.empty())
    fill(pool);
  auto [entry, isNew] = pool.picked.try_emplace({reader.picks, reader.keys});
  SmallVector<Read, 2> &picked = entry->second;
  if (!isNew)
    return picked;

  auto take = [&](auto &&forms) {
    for (const Read &form : forms)
      if ((pool.rollsUp || form.keys == reader.keys) &&
          form.serves(reader, pool.rows)) {
        if (!llvm::is_contained(picked, form))
          picked.push_back(form);
        return true;
      }
    return false;
  };
  std::vector<Read> computed = comparedWith(reader, pool.computed),
                    common = comparedWith(reader, pool.common);
  take(computed);
  bool hasCommon = take(llvm::reverse(common));
  bool isCrowded = pool.computed.size() > crowded;
  if (!isCrowded || !hasCommon)
    take(llvm::reverse(computed));
  if (!isCrowded)
    take(common);
  return picked;
}

} // namespace asap
