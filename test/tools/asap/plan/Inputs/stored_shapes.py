"""stored_shapes.py WORKLOAD SCRATCH TARGET LEAST: fails unless that many queries store state."""

import re
import subprocess
import sys
from pathlib import Path

workload, scratch, target, least = sys.argv[1:]
head, *queries = re.split(r"^(?=  - name: )", Path(workload).read_text(), flags=re.M)
alone = Path(scratch + ".yaml")
as_written = []
for query in queries:
    alone.write_text(head + query)
    plan = subprocess.check_output(
        ["asap", "plan", alone, "--target", target, "--append-only", "--format", "mlir"], text=True)
    if not re.search(r"= asap.materialize \S+ ingestion", plan):
        as_written.append(query.split()[2])
stored = len(queries) - len(as_written)
print(f"{target}: {stored} of {len(queries)} read stored state. Not: {', '.join(as_written)}")
sys.exit(stored < int(least))
