import importlib
import os
import sys

config = globals()["config"]  # lit runs this file with `config` in scope.

config.name = "ASAP"
sys.path.insert(0, os.path.join(config.asap_source_dir, "test"))
config.test_format = importlib.import_module("lit_format").FaultFindingTest()
config.suffixes = [".mlir", ".sql", ".test"]
config.excludes = ["Inputs", "engines"]
config.test_source_root = os.path.join(config.asap_source_dir, "test")
config.test_exec_root = os.path.join(config.asap_build_dir, "test")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.asap_build_dir, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)

config.substitutions += [
    ("%{build}", config.asap_build_dir),
    ("%{cmake}", config.cmake),
    ("%{cxx}", config.cxx),
    # The system's own, for which setup.sh installs modules.
    ("%{python3}", "/usr/bin/python3"),
    ("%{docs}", os.path.join(config.asap_source_dir, "docs")),
    ("%{workloads}", os.path.join(config.test_source_root, "Inputs", "workloads")),
    ("%{shared}", config.asap_shared_dir),
    ("%{mlir-include}", config.mlir_include_dir),
]
if os.path.isdir(os.path.join(config.asap_shared_dir, "corpus")):
    config.available_features.add("corpus")
if config.build_type == "Sanitize":
    config.available_features.add("sanitizers")
for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
    if name in os.environ:
        config.environment[name] = os.environ[name]
