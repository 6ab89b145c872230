"""lit's shell tests, which also fail when the planner had to work around a fault.

A faulty candidate or plan costs a user only a warning. A test that expects one
sends it to FileCheck, so any that lit sees is a fault of the bundled rules.
"""

import re

import lit.formats
import lit.Test

FAULT = re.compile(r"^# \| .*warning: (dropped a result of rule|'.*' runs as written, since)", re.M)


class FaultFindingTest(lit.formats.ShTest):
    def execute(self, test, lit_config):
        result = super().execute(test, lit_config)
        if result.code == lit.Test.PASS and FAULT.search(result.output):
            return lit.Test.Result(lit.Test.FAIL, result.output)
        return result
