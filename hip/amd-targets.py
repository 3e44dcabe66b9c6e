#!/usr/bin/env python3
"""Prints the first clang that knows the wanted AMD processors, and on the next line those."""

import argparse
import re
import subprocess
import sys

FROM_VEGA_ON = re.compile("gfx[91]")


def known_processors(clang: str) -> list[str]:
    """Leaves out the generic targets, which need a code object that HIP 6.3 refuses."""
    listing = subprocess.run(
        [clang, "--target=amdgcn-amd-amdhsa", "-nogpulib", "-print-supported-cpus"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    ).stdout
    return re.findall(r"^\s*(gfx[0-9a-f]+)$", listing, re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", help="a list such as gfx90a:xnack-,gfx1100, or all")
    parser.add_argument("clangs", nargs="+")
    args = parser.parse_args()

    reasons = []
    for clang in args.clangs:
        known = known_processors(clang)
        targets: list[str] = []
        for target in args.targets.split(","):
            targets += filter(FROM_VEGA_ON.match, known) if target == "all" else [target]
        unknown = [target for target in targets if target.split(":")[0] not in known]
        if targets and not unknown:
            print(clang, ",".join(dict.fromkeys(targets)), sep="\n")
            return
        reasons.append(f"{clang} lacks {', '.join(unknown) or 'them all'}")
    sys.exit(
        f"No clang here knows the amd_targets {args.targets}: {'; '.join(reasons)}. "
        "Name processors as rocminfo does, or install a newer clang."
    )


if __name__ == "__main__":
    main()
