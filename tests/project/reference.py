#!/usr/bin/python3
"""Fails where docs/elements.md and the plugin, as gst-inspect-1.0 shows it, disagree.

A table whose first column is "property" describes the element that its heading names, or those in
its column "on": all, hip, short names such as scale, or pad templates. A row may name several
properties, with one default for all or one for each. What follows a semicolon is a remark.
"""

import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import gi
import tap

gi.require_version("Gst", "1.0")
from gi.repository import GObject, Gst  # noqa: E402

PAGE = (Path(__file__).resolve().parents[2] / "docs/elements.md").read_text()
CHOICES: dict[str, dict[str, str]] = {}  # each nick's number, by the name of an enum's type


@dataclass
class Row:
    owners: set[str]
    name: str
    default: str
    meaning: str


def short_name(element: str) -> str:
    return "scale" if element == "hipresize" else re.sub("^(hip|cpu)(?=.)", "", element)


def split_list(cell: str) -> list[str]:
    """Leaves the commas of an array alone."""
    items = re.findall(r"(?:<.*?>|[^,])+", cell.partition(";")[0])
    return [item.strip(' `"') for item in items] or [""]


def read_rows() -> Iterator[Row]:
    heading = ""
    columns: list[str] = []
    for line in PAGE.splitlines():
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if not line.startswith("|"):
            columns = []
            heading = line.split()[1] if line.startswith("## ") else heading
        elif not columns:
            columns = cells
        elif columns[0] == "property" and not cells[0].startswith("-"):
            row = dict(zip(columns, cells))
            owners = set(map(short_name, split_list(row.get("on", heading))))
            names, defaults = split_list(row["property"]), split_list(row["default"])
            defaults *= len(names) if len(defaults) == 1 else 1
            for name, default in zip(names, defaults, strict=True):
                yield Row(owners, name, default, row["meaning"])


def read_choices(element: str) -> None:
    """Python's view of an enum lacks the second names of its values."""
    text = subprocess.check_output(["gst-inspect-1.0", "--no-colors", element], text=True)
    for name, lines in re.findall(r'Enum "(\w+)".*\n((?: +\(-?\d+\): .*\n)+)', text):
        values = re.findall(r"^ +\((\S+)\): (\S+)", lines, re.MULTILINE)
        CHOICES[name] = {nick: number for number, nick in values}


def find_objects(factories: list[Any]) -> Iterator[tuple[str, set[str], Any]]:
    """Gives each element and sink pad: its name, what rows may call it, and an instance."""
    for factory in factories:
        name, element = factory.get_name(), factory.create()
        has_twin = Gst.ElementFactory.find("cpu" + short_name(name))
        yield name, {short_name(name)} | ({"all", name[:3]} if has_twin else set()), element
        for template in element.get_pad_template_list():
            if template.direction == Gst.PadDirection.SINK:
                owner = template.name_template
                pad = element.get_static_pad(owner) or element.request_pad(template)
                yield f"{name}.{owner}", {owner}, pad


def spell(value: Any) -> list[str]:
    """The ways in which the page may write a value."""
    if isinstance(value, Gst.ValueArray):
        items = [spell(item)[0] for item in value.array]
        return [f"<{','.join(items)}>" if items else "unset"]
    if isinstance(value, GObject.GEnum):
        return [value.value_nick]
    if isinstance(value, bool):
        return [str(value).lower()]
    if isinstance(value, int):
        return [str(value), f"0x{value:08x}"]
    if isinstance(value, float):
        return [f"{value:g}"]
    return ["unset" if value is None else value]


def find_faults(instance: Any, spec: Any, row: Row) -> Iterator[str]:
    value = instance.get_property(row.name)
    default = spell(value) if spec.flags & GObject.ParamFlags.WRITABLE else ["read-only"]
    if row.default.replace(" ", "") not in default:
        yield f"the default of {row.name} is {default[0]}, not {row.default}"

    for maximum in re.findall(r"\b(?:from [-.\d]+|up) to (-?\d+)", row.meaning):
        if hasattr(spec, "maximum") and float(maximum) != spec.maximum:
            yield f"{row.name} goes up to {spec.maximum}, not {maximum}"

    if choices := CHOICES.get(spec.value_type.name):
        yield from (f"{row.name}={each} is left out" for each in choices if f"`{each}`" not in PAGE)
        known = set()
        for other in instance.list_properties():
            known |= {other.name, *CHOICES.get(other.value_type.name, [])}
        for word in set(re.findall(r"`([-a-z\d]+)`", row.meaning)) - known:
            yield f"{row.name}={word} does not exist"


def check_object(instance: Any, rows: list[Row]) -> None:
    specs = {spec.name: spec for spec in instance.list_properties()}
    ours = {name for name, spec in specs.items() if spec.owner_type.name.startswith("GstHf")}
    faults = [f"{name} has no row" for name in ours - {row.name for row in rows}]
    for row in rows:
        if row.name in specs:
            faults += find_faults(instance, specs[row.name], row)
        else:
            faults.append(f"{row.name} does not exist")
    if faults:
        raise tap.Failed("; ".join(faults))


def check_names(elements: set[str], owners: set[str], rows: list[Row]) -> None:
    named = set(re.findall(r"\bhip[a-z]+", PAGE))
    faults = [f"{name} is not named" for name in elements - named if name.startswith("hip")]
    faults += {f"{name} does not exist" for row in rows for name in row.owners - owners}
    if faults:
        raise tap.Failed("; ".join(faults))


def main() -> None:
    os.environ.pop("HIPFILTERS_REQUIRE_GPU", None)  # it changes a default
    Gst.init(None)
    factories = Gst.Registry.get().get_feature_list_by_plugin("hipfilters")
    rows = list(read_rows())
    for factory in factories:
        read_choices(factory.get_name())

    checks, known = {}, set()
    for name, owners, instance in find_objects(factories):
        checks[name] = partial(check_object, instance, [row for row in rows if row.owners & owners])
        known |= owners
    checks["names"] = partial(check_names, {each.get_name() for each in factories}, known, rows)
    tap.run(checks)


if __name__ == "__main__":
    main()
