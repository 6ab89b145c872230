// Writes the types and attributes of both dialects as `docs/reference/plan.md`
// describes.

#ifndef ASAP_PASSES_EXPORT_JSONPARTS_H
#define ASAP_PASSES_EXPORT_JSONPARTS_H

#include "dialects/asap/Ops.h"
#include "llvm/Support/JSON.h"

namespace asap {

/// Each `write` adds one member to the object that is open.
class JsonWriter : public llvm::json::OStream {
public:
  explicit JsonWriter(llvm::raw_ostream &os) : OStream(os, /*IndentSize=*/2) {}

  void writeText(llvm::StringRef key, llvm::StringRef text);
  /// The shortest digits that read back as `number`, or a string if it is not
  /// finite.
  void writeNumber(llvm::StringRef key, double number);
  void writeSchema(llvm::StringRef key, pre::SchemaType schema);
  /// For an attribute that names no column.
  void write(llvm::StringRef key, mlir::Attribute attribute);
  void writeGuarantee(pre::AccuracyAttr guarantee, bool isTopK,
                      llvm::ArrayRef<std::string> provenance);
  /// The members `family` and `params`.
  void writeFamily(FamilyAttr family);
  /// The member `attributes`: all of the op's own but those in `skipped`.
  void writeAttributes(mlir::Operation *op,
                       llvm::ArrayRef<llvm::StringRef> skipped = {});

private:
  using Positions = llvm::DenseMap<mlir::Attribute, int64_t>;

  void number(double number);
  void type(mlir::Type type);
  void writeType(llvm::StringRef key, mlir::Type type);
  void writeFields(llvm::ArrayRef<pre::FieldAttr> fields);
  void writeName(pre::ColumnAttr column);
  void writeOutput(llvm::StringRef key, mlir::Attribute columns);
  template <typename Range>
  void writeList(llvm::StringRef key, const Range &list);

  void part(mlir::Attribute attribute);
  void members(pre::ColumnAttr column);
  void members(pre::ExprAttr expr);
  void members(pre::MeasureAttr measure);
  void members(pre::ReductionAttr reduction);
  void members(pre::SortKeyAttr key);
  void members(pre::AccuracyAttr accuracy);
  void members(FamilyAttr family) { writeFamily(family); }
  void members(UpdateAttr update);
  void members(StatisticAttr statistic);
  void members(mlir::DictionaryAttr entries);
  void writeLiteral(pre::ExprAttr literal);
  void writeTree(pre::ExprAttr expr);

  /// Of the columns that the current op reads, and that it outputs.
  Positions positions, outputs;
};

} // namespace asap

#endif // ASAP_PASSES_EXPORT_JSONPARTS_H
