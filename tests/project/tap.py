"""Reports checks in the Test Anything Protocol, which meson test reads."""

import sys
from collections.abc import Callable, Mapping


class Failed(Exception):
    pass


class Skipped(Exception):
    pass


def run(checks: Mapping[str, Callable[[], None]]) -> None:
    if not checks:
        sys.exit("Found nothing to check")
    print(f"1..{len(checks)}")
    for number, (name, check) in enumerate(checks.items(), 1):
        try:
            check()
            print(f"ok {number} {name}", flush=True)
        except Skipped as reason:
            print(f"ok {number} {name} # SKIP {reason}", flush=True)
        except Failed as reason:
            print(f"not ok {number} {name}", flush=True)
            print(f"{name}: {reason}", file=sys.stderr)
