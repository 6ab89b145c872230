// The `asap` dialect, and the attributes and types that describe state.

#ifndef ASAP_ASAP_TYPES_TD
#define ASAP_ASAP_TYPES_TD

include "dialects/pre/Dialect.td"
include "mlir/IR/EnumAttr.td"

def Asap_Dialect : Dialect {
  let name = "asap";
  let cppNamespace = "::asap";
  let summary = "Summaries, the choices between them, and what is stored";
  let description = [{
    These operators mix freely with those of `pre`. A result that holds state has
    the kind `state`, and its last column has a state type: `value` over series,
    and `state` over a relation. What a family can do
    is asked of the registry that the dialect holds.
  }];
  let dependentDialects = ["::asap::pre::PreDialect"];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
    void registerAttributesAndTypes();

    /// Set by `registerDialects`.
    const Registry *families = nullptr;
    /// Verifiers share one, because a new solver is slow to make.
    std::shared_ptr<Prover> prover;
  }];
}

def Asap_Timing : I32EnumAttr<"Timing", "when a value is computed", [
  I32EnumAttrCase<"Ingestion", 0, "ingestion">, I32EnumAttrCase<"Query", 1, "query">]> {
  let cppNamespace = "::asap";
}

def Asap_ClosedEnd : I32EnumAttr<"ClosedEnd", "the end that a pane includes", [
  I32EnumAttrCase<"Right", 0, "right_closed">, I32EnumAttrCase<"Left", 1, "left_closed">]> {
  let cppNamespace = "::asap";
}

def Asap_FamilyAttr : AttrDef<Asap_Dialect, "Family"> {
  let mnemonic = "family";
  let summary = "a summary family with its parameters";
  let description = [{
    `kll<k = 269>`, or `exact.sum` with no parameters. The family must be loaded.
  }];
  let parameters = (ins StringRefParameter<>:$name, "::mlir::DenseF64ArrayAttr":$paramsAttr);
  let builders = [AttrBuilder<(ins "const Family &":$family, "::llvm::ArrayRef<double>":$params)>];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    const Family &getFamily() const;
    /// In the order in which the family declares them.
    ::llvm::ArrayRef<double> getParams() const { return getParamsAttr().asArrayRef(); }
  }];
}

def Asap_UpdateAttr : AttrDef<Asap_Dialect, "Update"> {
  let mnemonic = "update";
  let summary = "what each row adds to a state";
  let description = [{
    | Part | Meaning |
    | --- | --- |
    | `(bytes)`, `(2.5)`, `()` | the weight: a column, a constant, or 1. A family with no items summarizes the weights themselves |
    | `item [src, port]` | the column or tuple that the weight is counted under |
    | `item without [job]` | the item is the series, less these labels and its metric name |
    | `non_negative` | no weight is below zero, which the verifier must be able to prove |
    | `where bytes > 0` | other rows add nothing, and make no group |

    It is one attribute so that a rule which moves it cannot lose a part.
  }];
  let parameters = (ins
    OptionalParameter<"::asap::pre::ExprAttr">:$weight,
    ArrayRefParameter<"::asap::pre::ColumnAttr">:$item,
    "bool":$itemIsSeries,
    "bool":$nonNegative,
    OptionalParameter<"::asap::pre::ExprAttr">:$filter);
  let builders = [AttrBuilderWithInferredContext<(ins "::asap::pre::ColumnAttr":$column)>];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    /// Null unless the weight is a column.
    ::asap::pre::ColumnAttr getColumn() const;
    bool hasItem() const { return getItemIsSeries() || !getItem().empty(); }
    /// Whether it is a column's values, with no item and no filter.
    bool isPlain() const { return getColumn() && !hasItem() && !getFilter(); }
  }];
}

def Asap_StatisticAttr : AttrDef<Asap_Dialect, "Statistic"> {
  let mnemonic = "statistic";
  let summary = "what is read from a state";
  let description = [{
    A measure's name with its constant parameters: `quantile(0.99)`, `rate`. A
    frequency names its item, a constant for each column: `frequency of ("/cart", 443)`.
  }];
  let parameters = (ins StringRefParameter<>:$name, "::mlir::DenseF64ArrayAttr":$argumentsAttr,
                        ArrayRefParameter<"::asap::pre::ExprAttr">:$item);
  let builders = [
    AttrBuilder<(ins "::llvm::StringRef":$name, "::mlir::DenseF64ArrayAttr":$arguments), [{
      return $_get($_ctxt, name, arguments, ::llvm::ArrayRef<::asap::pre::ExprAttr>());
    }]>];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    ::llvm::ArrayRef<double> getArguments() const { return getArgumentsAttr().asArrayRef(); }
    /// Whether it gives several rows for each state.
    bool isTopK() const { return getName() == "topk"; }
    double getRowsPerState() const { return isTopK() ? getArguments()[0] : 1; }
  }];
}

def Asap_StateType : TypeDef<Asap_Dialect, "State"> {
  let mnemonic = "state";
  let summary = "one state of a family";
  let description = [{
    `!asap.state<exact.sum>`. The type of the summarized column follows if it is not
    f64, since it decides that of an exact answer: `!asap.state<exact.sum of i64>`.
  }];
  let parameters = (ins "FamilyAttr":$family, "::mlir::Type":$element);
  let hasCustomAssemblyFormat = 1;
}

def Asap_PanesType : TypeDef<Asap_Dialect, "Panes"> {
  let mnemonic = "panes";
  let summary = "a state for each pane of a grid anchored at 1970";
  let description = [{
    ```mlir
    !asap.panes<kll<k = 269>, 5m, right_closed>
    ```
  }];
  let parameters = (ins "FamilyAttr":$family, "::mlir::Type":$element, "int64_t":$width, "ClosedEnd":$closedEnd);
  let hasCustomAssemblyFormat = 1;
}

#endif // ASAP_ASAP_TYPES_TD
