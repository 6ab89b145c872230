"""Usage: check.py ASAP ENGINE [MODULE...]. Runs the checks on one engine, in one process."""

import contextlib
import sys
import tempfile
import time

import check_constructs
import check_dialect
import check_distinct
import check_nan
import check_requests
import check_safety
import check_shapes
import check_types
import check_views
from engines import ENGINES
from exports import expect


def main(asap, target, *only):
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.closing(ENGINES[target](folder, asap)) as engine:
            for checks in (check_requests, check_constructs, check_distinct, check_nan,
                           check_types, check_dialect, check_safety, check_views, check_shapes):
                if only and checks.__name__ not in only:
                    continue
                start = time.time()
                checks.check(asap, target, engine, is_slow=target == "spark")
                print(f"{target}: {checks.__name__} passed in {time.time() - start:.0f} s",
                      flush=True)
            if target == "spark":
                expect(engine.executors() == 2, f"Spark had {engine.executors()} executors")


if __name__ == "__main__":
    main(*sys.argv[1:])
