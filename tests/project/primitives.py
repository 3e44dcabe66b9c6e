#!/usr/bin/env python3
"""Checks that the probe tries each primitive of the kernels that vendors spell differently."""

import re
from functools import partial
from pathlib import Path

import tap

HIP = Path(__file__).resolve().parents[2] / "hip"
FUNCTION = re.compile(r"^HF_INLINE .*\n(\w+) \((?:.*\n)+?}$", re.MULTILINE)


def vendor_primitives() -> list[str]:
    """Returns the functions with a vendor's branch inside, or with a definition for each."""
    names = []
    for header in sorted((HIP / "kernels").glob("*.h")):
        functions = list(FUNCTION.finditer(header.read_text("utf-8")))
        defined = [function[1] for function in functions]
        has_twins = header.name in ("prelude.h", "ampere.h")
        names += [
            function[1]
            for function in functions
            if re.search("__AMDGCN__|__NVPTX__", function[0])
            or (has_twins and defined.count(function[1]) > 1)
        ]
    return list(dict.fromkeys(names))


def is_probed(name: str) -> None:
    sources = [HIP / "probe" / "checks.h", *(HIP / "probe").glob("*.hip")]
    code = re.sub(r"(?s)/\*.*?\*/", "", "".join(path.read_text("utf-8") for path in sources))
    if not re.search(rf"SAME \({name},|\b{name}(<.*>)? \(", code):
        raise tap.Failed(f"add a line such as SAME ({name}, a, b) to hip/probe/checks.h")


if __name__ == "__main__":
    tap.run({name: partial(is_probed, name) for name in vendor_primitives()})
