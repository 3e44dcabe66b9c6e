#!/usr/bin/python3
"""Fails when something that was released has gone or changed.

Takes the library's file. released.txt has one fact a line, each beginning with what it is about.
With --print, this prints the facts of the current build, to be added there at a release.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import reference
import tap
from reference import GObject, Gst

HERE = Path(__file__).resolve().parent


def describe_properties(name: str, instance: Any) -> Iterator[str]:
    for spec in instance.list_properties():
        if not spec.owner_type.name.startswith(("GstHf", "hip", "cpu")):
            continue
        about = f"{name} property {spec.name}"
        yield f"{about} is {spec.value_type.fundamental.name}"
        if spec.flags & GObject.ParamFlags.WRITABLE:
            yield f"{about} defaults to {reference.spell(instance.get_property(spec.name))[0]}"
        if hasattr(spec, "maximum"):
            yield f"{about} ranges {spec.minimum} {spec.maximum}"
        for nick, number in reference.CHOICES.get(spec.value_type.name, {}).items():
            yield f"{about} takes {nick}={number}"


def describe_pads(factory: Any) -> Iterator[str]:
    for pad in factory.get_static_pad_templates():
        about = f"{factory.get_name()} pad {pad.name_template}"
        yield f"{about} is {pad.presence.value_nick} {pad.direction.value_nick}"
        plain = pad.get_caps().get_structure(0).to_string()
        formats = re.search(r"format=\(string\)(\{.*?\}|\w+)", plain)
        for name in re.findall(r"\w+", formats[1]) if formats else []:
            yield f"{about} takes {name}"


def describe(library: str) -> Iterator[str]:
    factories = Gst.Registry.get().get_feature_list_by_plugin("hipfilters")
    for factory in factories:
        reference.read_choices(factory.get_name())
        yield from describe_pads(factory)
    for name, _, instance in reference.find_objects(factories):
        yield from describe_properties(name, instance)

    header = (HERE / "../../gst/library/hipfilters.h").read_text()
    symbols = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    for function in set(re.findall(r"gst_hf_\w+", header)) & set(symbols.split()):
        yield f"library function {function}"
    for option in re.findall(r"option\('(\w+)'", (HERE / "../../meson_options.txt").read_text()):
        yield f"build option {option}"


def holds(fact: str, current: set[str]) -> bool:
    """A range may have grown."""
    about, _, limits = fact.partition(" ranges ")
    if not limits:
        return fact in current
    low, high = map(float, limits.split())
    ranges = [each.split()[-2:] for each in current if each.startswith(f"{about} ranges ")]
    return any(float(least) <= low and float(most) >= high for least, most in ranges)


def check(facts: list[str], current: set[str]) -> None:
    if lost := [fact for fact in facts if not holds(fact, current)]:
        raise tap.Failed("no longer true: " + "; ".join(lost))


def expand(line: str) -> Iterator[str]:
    """The line "a,b x takes c d" stands for four facts."""
    owners, rest = line.split(" ", 1)
    about, takes, values = rest.partition(" takes ")
    for owner in owners.split(","):
        for value in values.split() or [""]:
            yield f"{owner} {about}{takes}{value}"


def condense(facts: set[str]) -> list[str]:
    """The reverse of expand."""
    values: dict[str, list[str]] = {}
    for fact in sorted(facts):
        about, takes, value = fact.partition(" takes ")
        values.setdefault(about + takes, []).append(value)
    owners: dict[str, list[str]] = {}
    for about, taken in values.items():
        owner, rest = about.split(" ", 1)
        owners.setdefault(rest + " ".join(taken), []).append(owner)
    return sorted(f"{','.join(names)} {rest}" for rest, names in owners.items())


def main() -> None:
    os.environ.pop("HIPFILTERS_REQUIRE_GPU", None)  # it changes a default
    Gst.init(None)
    current = set(describe(sys.argv[1]))
    if "--print" in sys.argv:
        print("\n".join(condense(current)))
        return

    released: dict[str, list[str]] = {}
    for line in (HERE / "released.txt").read_text().splitlines():
        for fact in expand(line):
            released.setdefault(fact.split()[0], []).append(fact)
    tap.run({owner: partial(check, facts, current) for owner, facts in released.items()})


if __name__ == "__main__":
    main()
