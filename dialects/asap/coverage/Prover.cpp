// The ends of all the sets that a question tests cut each subject's values into
// cells, and all that matters of a value is its cell. So a row is an integer
// for each subject, and Z3 needs only its fastest theories. Of the cells that
// no set tells apart, one stands for all, so a long list of values is a few
// cells.

#include "dialects/asap/coverage/Prover.h"

#include "dialects/asap/Ops.h"
#include "dialects/asap/coverage/Conditions.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Expr.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include <bit>
#include <numeric>
#include <z3++.h>

using namespace mlir;

namespace asap {
namespace {

using pre::ExprAttr;

/// In order, the first cell of each kind that `sets` tell apart.
std::vector<Span> distinctCells(ArrayRef<ValueSet> sets) {
  std::vector<Point> ends;
  for (const ValueSet &set : sets)
    for (const Span &span : set.spans())
      ends.insert(ends.end(), {span.from, span.to});
  llvm::sort(ends);
  ends.erase(llvm::unique(ends), ends.end());

  // Each set splits every kind into the cells inside it and those outside.
  std::vector<size_t> kinds(ends.size());
  size_t kindCount = 1;
  for (const ValueSet &set : sets) {
    DenseMap<size_t, size_t> inside;
    for (const Span &span : set.spans())
      for (auto end = llvm::lower_bound(ends, span.from); *end < span.to;
           ++end) {
        size_t &kind = kinds[end - ends.begin()];
        kind =
            inside.try_emplace(kind, kindCount + inside.size()).first->second;
      }
    kindCount += inside.size();
  }

  std::vector<Span> cells;
  DenseSet<size_t> seen;
  for (size_t i = 0; i + 1 < ends.size(); ++i)
    if (seen.insert(kinds[i]).second)
      cells.push_back({ends[i], ends[i + 1]});
  return cells;
}

/// One unknown row, over the subjects of two selections.
class Row {
public:
  Row(z3::context &z3, pre::SchemaType rows, const Selection &a,
      const Selection &b)
      : z3(z3), rows(rows) {
    llvm::MapVector<ExprAttr, std::vector<ValueSet>> tested;
    for (const Box &box : llvm::concat<const Box>(a, b)) {
      if (!box.time.isEverything())
        tested[relativeTime].push_back(valuesOf(box.time));
      for (auto &[subject, values] : valuesIn(box.condition))
        tested[subject].push_back(values);
    }
    for (auto &[subject, values] : tested) {
      values.push_back(domainOf(subject));
      cuts[subject] = distinctCells(values);
    }
  }

  /// That each value is one that its subject can have.
  z3::expr exists() {
    z3::expr_vector terms(z3);
    DenseMap<ExprAttr, SmallVector<ExprAttr>> remainders;
    for (ExprAttr subject : llvm::make_first_range(cuts)) {
      terms.push_back(isIn(subject, domainOf(subject)));
      if (!isHash(subject))
        continue;
      // By the Chinese remainder theorem, some hash has all the remainders if
      // each two agree on what their moduli have in common.
      SmallVector<ExprAttr> &earlier = remainders[subject.getOperands()[0]];
      for (ExprAttr other : earlier)
        if (int64_t common = std::gcd(modulusOf(subject), modulusOf(other));
            common > 1)
          terms.push_back(reduce(subject, common) == reduce(other, common));
      earlier.push_back(subject);
    }
    return z3::mk_and(terms);
  }

  z3::expr isIn(const Selection &selection) {
    z3::expr_vector boxes(z3);
    for (const Box &box : selection) {
      z3::expr_vector terms(z3);
      for (auto &[subject, values] : valuesIn(box.condition))
        terms.push_back(isIn(subject, values));
      if (!box.time.isEverything())
        terms.push_back(isIn(relativeTime, valuesOf(box.time)));
      boxes.push_back(z3::mk_and(terms));
    }
    return z3::mk_or(boxes);
  }

  Witness read(const z3::model &model) {
    Witness witness{.isCertain = areIndependent()};
    for (auto &[subject, cells] : cuts) {
      int64_t cell = model.eval(cellOf(subject), true).get_numeral_int64();
      Span span = isHash(subject) ? Span{{cell}, {cell + 1}} : cells[cell];
      if (subject)
        witness.values.emplace_back(
            subject, Subject(subject, rows).domain().example(span));
      else
        witness.time = tickIn(int64_t(span.from.rank), int64_t(span.to.rank));
    }
    return witness;
  }

private:
  static constexpr ExprAttr relativeTime{};

  static bool isHash(ExprAttr subject) {
    return subject && !subject.asColumn();
  }

  static ValueSet valuesOf(TimeWindow time) { return {{time.from}, {time.to}}; }

  /// A whole millisecond if [from, to) has one.
  static int64_t tickIn(int64_t from, int64_t to) {
    int64_t middle = from == -TimeWindow::forever ? to - 1
                     : to == TimeWindow::forever  ? from + 1
                                                  : from + (to - from) / 2;
    return std::max(from, floorToMultiple(middle, 2));
  }

  ValueSet domainOf(ExprAttr subject) const {
    return subject ? Subject(subject, rows).domain().all() : valuesOf({});
  }

  using Values = SmallVector<std::pair<ExprAttr, ValueSet>, 0>;

  /// What `condition` allows each of its subjects to be.
  const Values &valuesIn(ExprAttr condition) {
    auto [entry, isNew] = allowed.try_emplace(condition);
    if (!isNew)
      return entry->second;
    llvm::MapVector<ExprAttr, SmallVector<ExprAttr>> bySubject;
    for (ExprAttr term : pre::conjunctsOf(condition))
      bySubject[subjectOf(term)].push_back(term);
    for (auto &[subject, terms] : bySubject)
      entry->second.emplace_back(subject,
                                 Subject(subject, rows).valuesWhere(terms));
    return entry->second;
  }

  static int64_t modulusOf(ExprAttr remainder) {
    return *remainder.getOperands()[1].asInteger();
  }

  /// Enough for `modulus` itself, and a sign.
  static unsigned bitsFor(int64_t modulus) {
    return std::bit_width(uint64_t(modulus)) + 1;
  }

  /// A remainder is its own cell. It is a bit vector, because Z3's search for
  /// integers with given remainders can outlast any limit on its work.
  z3::expr cellOf(ExprAttr subject) {
    int index = variables.try_emplace(subject, variables.size()).first->second;
    return z3.constant(z3.int_symbol(index),
                       isHash(subject) ? z3.bv_sort(bitsFor(modulusOf(subject)))
                                       : z3.int_sort());
  }

  z3::expr reduce(ExprAttr remainder, int64_t divisor) {
    return z3::urem(cellOf(remainder),
                    z3.bv_val(divisor, bitsFor(modulusOf(remainder))))
        .extract(bitsFor(divisor) - 1, 0);
  }

  z3::expr isIn(ExprAttr subject, const ValueSet &values) {
    const std::vector<Span> &cells = cuts[subject];
    auto cellAt = [&](const Point &point) -> int64_t {
      if (isHash(subject))
        return int64_t(std::clamp<decltype(point.rank)>(point.rank, 0,
                                                        modulusOf(subject)));
      return std::ranges::lower_bound(cells, point, {}, &Span::from) -
             cells.begin();
    };
    z3::expr cell = cellOf(subject);
    auto number = [&](int64_t value) {
      return cell.is_bv() ? z3.bv_val(value, cell.get_sort().bv_size())
                          : z3.int_val(value);
    };
    z3::expr_vector options(z3);
    for (const Span &span : values.spans())
      if (int64_t from = cellAt(span.from), to = cellAt(span.to); from < to)
        options.push_back(cell >= number(from) && cell < number(to));
    return z3::mk_or(options);
  }

  /// Whether no column is tested in two ways that Z3 cannot relate.
  bool areIndependent() const {
    llvm::SmallDenseMap<Attribute, ExprAttr> testedBy;
    for (const auto &entry : cuts) {
      ExprAttr subject = entry.first;
      ExprAttr test = isHash(subject) ? subject.getOperands()[0] : subject;
      auto claim = [&](pre::ColumnAttr column) {
        return testedBy.try_emplace(column, test).first->second == test;
      };
      if (isHash(subject)
              ? !llvm::all_of(
                    test.getOperands(),
                    [&](ExprAttr part) { return claim(part.asColumn()); })
              : !claim(subject ? subject.asColumn() : rows.getTime()))
        return false;
    }
    return true;
  }

  z3::context &z3;
  pre::SchemaType rows;
  /// For each subject, its cells.
  llvm::MapVector<ExprAttr, std::vector<Span>> cuts;
  DenseMap<ExprAttr, Values> allowed;
  DenseMap<ExprAttr, int> variables;
};

} // namespace

class Prover::Solver {
public:
  Solver() {
    // A limit on work, unlike one on time, gives the same verdict everywhere.
    solver.set("rlimit", 20'000'000U);
  }

  std::optional<Witness> find(pre::SchemaType rows, const Selection &first,
                              const Selection &second, bool isInSecond) {
    Row row(context, rows, first, second);
    solver.push();
    solver.add(row.exists() && row.isIn(first) &&
               (isInSecond ? row.isIn(second) : !row.isIn(second)));
    z3::check_result verdict = solver.check();
    std::optional<Witness> witness;
    if (verdict != z3::unsat)
      witness = verdict == z3::sat ? row.read(solver.get_model()) : Witness();
    solver.pop();
    return witness;
  }

private:
  z3::context context;
  z3::solver solver{context, z3::solver::simple()};
};

Prover::Prover() = default;
Prover::~Prover() = default;

Prover &Prover::of(MLIRContext *context) {
  return *context->getOrLoadDialect<AsapDialect>()->prover;
}

std::optional<Witness> Prover::find(pre::SchemaType rows,
                                    const Selection &first,
                                    const Selection &second, bool isInSecond) {
  auto address = [](auto uniqued) {
    return reinterpret_cast<intptr_t>(uniqued.getAsOpaquePointer());
  };
  std::vector<int64_t> key = {address(rows), isInSecond, int64_t(first.size())};
  for (const Box &box : llvm::concat<const Box>(first, second))
    key.insert(key.end(), {address(box.condition), box.time.from, box.time.to});

  std::lock_guard lock(mutex);
  auto [entry, isNew] = verdicts.try_emplace(std::move(key), Witness());
  if (!isNew)
    return entry->second;
  ++checkCount;
  try {
    if (!solver)
      solver = std::make_unique<Solver>();
    entry->second = solver->find(rows, first, second, isInSecond);
  } catch (const z3::exception &) {
    solver.reset();
  }
  return entry->second;
}

std::string toString(const Witness &witness) {
  std::string text = "a row";
  auto values = llvm::map_to_vector(witness.values, [](auto pair) {
    return pre::toString(pair.first) + " = " + pre::toString(pair.second);
  });
  if (!values.empty())
    text += " with " + llvm::join(values, " and ");
  if (witness.time)
    text += (*witness.time % 2 ? " just after " : " at ") +
            formatDuration(floorToMultiple(*witness.time, 2) / 2);
  return text + (witness.isCertain ? " is" : " may be");
}

} // namespace asap
