#!/usr/bin/env python3
"""Checks that the product's includes point down its floors, and form no circle."""

import graphlib
import re
from pathlib import Path

import tap

ROOT = Path(__file__).resolve().parents[2]
FLOORS = ["common", "hip", "gst"]
INCLUDE = re.compile(r'^#include "((?:common|hip|gst)/.*?)(?:-private)?\.h"', re.MULTILINE)


def read_includes() -> dict[str, set[str]]:
    """Returns what each module includes. A module is stream.c, stream.h and stream-private.h."""
    graph: dict[str, set[str]] = {}
    for path in (path for floor in FLOORS for path in (ROOT / floor).rglob("*")):
        if path.suffix in (".c", ".h", ".hip", ".cpp"):
            module = re.sub(r"(-private)?\.[ch]$", "", str(path.relative_to(ROOT)))
            found = INCLUDE.findall(path.read_text("utf-8"))
            graph.setdefault(module, set()).update(set(found) - {module})
    return graph


def floor_of(module: str) -> int:
    return FLOORS.index(module.split("/")[0])


def includes_point_down() -> None:
    for module, included in read_includes().items():
        for other in included:
            if floor_of(other) > floor_of(module):
                raise tap.Failed(f"{module} includes {other}")


def includes_form_no_circle() -> None:
    try:
        graphlib.TopologicalSorter(read_includes()).prepare()
    except graphlib.CycleError as error:
        raise tap.Failed(" <- ".join(error.args[1])) from None


if __name__ == "__main__":
    tap.run({check.__name__: check for check in (includes_point_down, includes_form_no_circle)})
