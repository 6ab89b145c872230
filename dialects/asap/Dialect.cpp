// Registers the dialect, and holds its generated ops with their syntax.

#include "dialects/asap/Ops.h"
#include "dialects/asap/coverage/Prover.h"
#include "dialects/pre/Directives.h"
#include "dialects/pre/Duration.h"
#include "dialects/pre/Estimator.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace asap {
namespace {

/// Names each schema of state after its family: `!kll`, `!kll_5m`.
struct StateAliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::getAlias;
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Type type, raw_ostream &os) const override {
    auto schema = dyn_cast<pre::SchemaType>(type);
    Type value = schema ? lastTypeOf(schema) : Type();
    std::string name;
    if (auto state = dyn_cast_if_present<StateType>(value))
      name = state.getFamily().getName();
    else if (auto panes = dyn_cast_if_present<PanesType>(value))
      name = panes.getFamily().getName().str() + "_" +
             formatDuration(panes.getWidth());
    else
      return AliasResult::NoAlias;
    for (char c : name)
      os << (llvm::isAlnum(c) ? c : '_');
    return AliasResult::FinalAlias;
  }
};

struct AttachFamilies : DialectExtension<AttachFamilies, AsapDialect> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AttachFamilies)

  explicit AttachFamilies(const Registry &families) : families(families) {}
  void apply(MLIRContext *, AsapDialect *dialect) const override {
    dialect->families = &families;
  }
  const Registry &families;
};

} // namespace

void AsapDialect::initialize() {
  registerAttributesAndTypes();
  addOperations<
#define GET_OP_LIST
#include "dialects/asap/Ops.cpp.inc"
      >();
  addInterfaces<StateAliases>();
  prover = std::make_shared<Prover>();
}

void registerDialects(DialectRegistry &registry, const Registry &families) {
  registry.insert<pre::PreDialect, AsapDialect>();
  registry.addExtension(TypeID::get<AttachFamilies>(),
                        std::make_unique<AttachFamilies>(families));
}

const Registry &familiesOf(MLIRContext *context) {
  return *context->getOrLoadDialect<AsapDialect>()->families;
}

ParseResult ChoiceOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands(1);
  SmallVector<Attribute> rules;
  auto parseCandidate = [&] {
    std::string rule;
    bool bad = parser.parseOperand(operands.emplace_back()) ||
               (succeeded(parser.parseOptionalKeyword("by")) &&
                parser.parseKeywordOrString(&rule));
    rules.push_back(parser.getBuilder().getStringAttr(rule));
    return failure(bad);
  };
  auto &properties = state.getOrAddProperties<Properties>();
  pre::SchemaType type;
  if (parser.parseOperand(operands[0]) ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Square,
                                     parseCandidate) ||
      (succeeded(parser.parseOptionalKeyword("within")) &&
       pre::parseBare(parser, properties.budget)) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonType(type))
    return failure();
  properties.rules = parser.getBuilder().getArrayAttr(rules);
  state.addTypes(type);
  return parser.resolveOperands(operands, type, state.operands);
}

void ChoiceOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getInput() << " [";
  llvm::interleaveComma(
      llvm::zip(getCandidates(), getRules()), printer, [&](auto pair) {
        printer << std::get<0>(pair);
        if (StringRef rule = cast<StringAttr>(std::get<1>(pair));
            !rule.empty()) {
          printer << " by ";
          printer.printKeywordOrString(rule);
        }
      });
  printer << ']';
  if (getBudget())
    printer << " within " << pre::toString(getBudgetAttr());
  printer.printOptionalAttrDict((*this)->getAttrs(), getAttributeNames());
  printer << " : " << Type(getType());
}

/// `by [...]`, `without [...]`, or nothing for `per_entity`.
static ParseResult parseGrouping(OpAsmParser &parser,
                                 pre::ReductionAttr &reduction) {
  SmallVector<pre::ColumnAttr> keys;
  StringRef word = "per_entity";
  if (succeeded(parser.parseOptionalKeyword(&word, {"by", "without"})) &&
      pre::parseList(parser, AsmParser::Delimiter::Square, keys))
    return failure();
  reduction = pre::ReductionAttr::get(parser.getContext(),
                                      *pre::symbolizeReductionKind(word), keys);
  return success();
}

static void printGrouping(OpAsmPrinter &printer, Operation *,
                          pre::ReductionAttr reduction) {
  if (reduction.getKind() != pre::ReductionKind::PerEntity)
    printer << ' ' << pre::toString(reduction);
}

/// `by [...]`, `without [...]` or nothing.
static ParseResult parseRollup(OpAsmParser &parser,
                               pre::ReductionAttr &rollup) {
  SMLoc location = parser.getCurrentLocation();
  StringRef word;
  if (failed(parser.parseOptionalKeyword(&word, {"by", "without"})))
    return success();
  SmallVector<pre::ColumnAttr> keys;
  if (pre::parseList(parser, AsmParser::Delimiter::Square, keys))
    return failure();
  rollup = pre::ReductionAttr::get(parser.getContext(),
                                   *pre::symbolizeReductionKind(word), keys);
  if (rollup.getKeys().size() != keys.size())
    return parser.emitError(location, "a rollup lists a key twice");
  return success();
}

static void printRollup(OpAsmPrinter &printer, Operation *,
                        pre::ReductionAttr rollup) {
  if (rollup)
    printer << ' ' << pre::toString(rollup);
}

// For the generated syntax, which clang-tidy does not look at.
// NOLINTBEGIN(misc-unused-using-decls)
using pre::parseDuration, pre::parseNumber;
using pre::printBare, pre::printDuration, pre::printNumber;
// NOLINTEND(misc-unused-using-decls)

} // namespace asap

#include "dialects/asap/Dialect.cpp.inc"
#include "dialects/asap/Interfaces.cpp.inc"
#define GET_OP_CLASSES
#include "dialects/asap/Ops.cpp.inc"
