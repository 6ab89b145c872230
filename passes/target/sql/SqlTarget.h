// A SQL engine, as its profile describes it.

#ifndef ASAP_PASSES_TARGET_SQL_SQLTARGET_H
#define ASAP_PASSES_TARGET_SQL_SQLTARGET_H

#include "passes/target/Target.h"

namespace asap {

/// Makes `profile` the deployment's target. The deployment then allows only the
/// engine's families and windows, and has its unit costs.
void inlineProfile(pre::DeploymentOp op, mlir::DictionaryAttr profile);

/// `stated` is the deployment's `target`.
std::unique_ptr<Target> createSqlTarget(mlir::DictionaryAttr stated);

} // namespace asap

#endif // ASAP_PASSES_TARGET_SQL_SQLTARGET_H
