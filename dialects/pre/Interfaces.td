// What the operators of both dialects tell the passes about themselves, so
// that a pass asks an op a question and does not list kinds of ops.

#ifndef ASAP_PRE_INTERFACES_TD
#define ASAP_PRE_INTERFACES_TD

include "dialects/pre/Dialect.td"

//===- Required: the arguments of `OperatorOp` ----------------------------===//

// How much the op outputs, as the body of `estimate`.
class RowRule<code statements> { code body = statements; }
// With this rule, the op's .cpp file defines `estimate`.
def OwnRows : RowRule<"">;
def SameRows : RowRule<"// As many as its first input.">;
def OneRow : RowRule<"out = ::asap::Estimate();">;
def SumOfRows : RowRule<"out.count = estimator.totalCount((*this)->getOperands());">;
def MatchingRows : RowRule<"estimator.filter(out, getPredicate());">;

// Which formula prices the op. `WorkKind` in Interfaces.h describes each.
class WorkKind { string enumerator = "::asap::WorkKind::" # NAME; }
foreach kind = ["NoWork", "Streaming", "Projecting", "Buffering", "Joining", "Scanning",
                "PerOutputRow", "ReadingState", "MergingStates", "BuildingPanes", "OwnWork"] in
  def "" # kind : WorkKind;

// What becomes of an input's error. `ErrorRule` in Interfaces.h describes each.
class ErrorRule { string enumerator = "::asap::ErrorRule::" # NAME; }
foreach rule = ["NoBound", "SameError", "OwnError"] in
  def "" # rule : ErrorRule;

def OperatorOpInterface : OpInterface<"OperatorOpInterface"> {
  let cppNamespace = "::asap";
  let methods = [
    InterfaceMethod<"Turns `out` from the first input's estimate into the result's.",
      "void", "estimate", (ins "::asap::Estimate &":$out, "::asap::Estimator &":$estimator)>,
    InterfaceMethod<"Which formula prices the op.", "::asap::WorkKind", "getWorkKind">,
    InterfaceMethod<"The last operands, which expressions read as `scalar(0)`, `exists(1)`...",
      "::mlir::ValueRange", "getScalarOperands", (ins), "", [{
        if constexpr (requires(ConcreteOp op) { op.getScalars(); })
          return $_op.getScalars();
        else
          return {};
      }]>];
}

//===- Optional: without these, a pass assumes nothing of the op ----------===//

def DescribedOpInterface : OpInterface<"DescribedOpInterface"> {
  let cppNamespace = "::asap";
  let methods = [InterfaceMethod<"A few words for a report, such as `sum by [job]`.",
                                 "std::string", "describe">];
}
// Reports call any other op by its name.
def Described : DeclareOpInterfaceMethods<DescribedOpInterface>;

def LiftOpInterface : OpInterface<"LiftOpInterface"> {
  let cppNamespace = "::asap";
  let methods = [InterfaceMethod<"How conditions on the first input move above the op, if any can.",
                                 "std::optional<::asap::Lift>", "lift">];
}
def LiftsConditions : DeclareOpInterfaceMethods<LiftOpInterface>;

class OperatorTrait : NativeOpTrait<NAME> { let cppNamespace = "::asap::trait"; }
// Interfaces.h describes each.
foreach trait = ["OnlyPicksRows", "KeepsValues", "KeepsLabels", "CutsRows", "MergesPanes",
                 "ReadsEarlierOps"] in
  def "" # trait : OperatorTrait;

// The result has the first input's schema, so the op needs no `deriveSchema`.
def KeepsSchema : TraitList<[]>;

// An operator of either dialect. `deriveSchema` never fails, because PDL cannot
// recover from that: it is `verify` that rejects bad inputs.
class OperatorOp<Dialect dialect, string mnemonic, RowRule rows, WorkKind work, ErrorRule error,
                 list<Trait> traits>
    : Op<dialect, mnemonic, [Pure, ReadsEarlierOps, OperatorOpInterface,
                             DeclareOpInterfaceMethods<InferTypeOpInterface>] # traits> {
  code operatorDeclarations = [{
    static ::asap::pre::SchemaType deriveSchema(::mlir::MLIRContext *context, Adaptor op);
    void estimate(::asap::Estimate &out, ::asap::Estimator &estimator);
    static constexpr auto getWorkKind() { return }] # work.enumerator # [{; }
    static constexpr auto getErrorRule() { return }] # error.enumerator # [{; }
  }];
  let extraClassDeclaration = operatorDeclarations;
  let extraClassDefinition = [{
    ::llvm::LogicalResult $cppClass::inferReturnTypes(
        ::mlir::MLIRContext *context, std::optional<::mlir::Location>,
        ::mlir::ValueRange operands, ::mlir::DictionaryAttr attributes,
        ::mlir::OpaqueProperties properties, ::mlir::RegionRange,
        ::llvm::SmallVectorImpl<::mlir::Type> &types) {
      types.push_back(::asap::pre::inferSchema<$cppClass>(context, operands, attributes, properties));
      return ::mlir::success();
    }
  }] # !if(!empty(!filter(trait, traits, !eq(trait, KeepsSchema))), "", [{
    ::asap::pre::SchemaType $cppClass::deriveSchema(::mlir::MLIRContext *, Adaptor op) {
      return ::asap::pre::schemaOf(op.getOperands()[0]);
    }
  }]) # !if(!empty(rows.body), "", [{
    void $cppClass::estimate(::asap::Estimate &out, ::asap::Estimator &estimator) {
      }] # rows.body # [{
    }
  }]);
  let hasVerifier = 1;
}

#endif // ASAP_PRE_INTERFACES_TD
