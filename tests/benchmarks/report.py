#!/usr/bin/env python3
"""Turns the benchmarks' rows into Markdown tables and a chart.

A row is tab-separated: group, case, our microseconds, and then, where there are any, the peer, its
microseconds, the bytes of the frames read and written, and our microseconds with the portable GPU
kernels alone."""

import argparse
import html
import re
import statistics
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

# Groups that differ only in this share a table.
FORMAT = re.compile(r" (RGBA|RGB|GRAY8|NV12)\b")
DEEP_FORMAT = re.compile(r" (RGBA64_LE|GRAY16_LE|P010_10LE)\b")
CHARTED_GROUP = "GPU RGBA"
COPY_CASE = "4K copy"
OWN_PEER = "ours on "


@dataclass
class Row:
    group: str
    case: str
    time: float
    peer: str
    peer_time: float | None
    size: int | None
    portable_time: float | None

    @property
    def ratio(self) -> float | None:
        return self.peer_time / self.time if self.peer_time else None


def parse(line: str) -> Row:
    group, case, time, peer, peer_time, size, portable_time = (line.split("\t") + [""] * 4)[:7]
    return Row(
        group,
        case,
        float(time),
        peer,
        float(peer_time) if peer_time else None,
        int(size) if size else None,
        float(portable_time) if portable_time else None,
    )


def portable(rows: list[Row]) -> list[Row]:
    """The rows as the portable kernels run them, which also changes a peer that is our own."""
    own = {(OWN_PEER + row.group.split()[-1], row.case): row.portable_time for row in rows}
    return [
        replace(row, time=row.portable_time, peer_time=own.get((row.peer, row.case), row.peer_time))
        for row in rows
        if row.portable_time
    ]


def show_time(time: float | None) -> str:
    return "" if time is None else f"{time:,.1f}" if time < 1000 else f"{time:,.0f}"


def show_ratio(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.2f}×" if ratio < 10 else f"{ratio:.1f}×"


def markdown(head: list[str], lines: list[list[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(head) - 1)
    return "\n".join("| " + " | ".join(cells) + " |" for cells in [head, rule, *lines])


def plain_table(rows: list[Row]) -> str:
    return markdown(
        ["case", "µs", "peer", "its µs", "ratio"],
        [[r.case, show_time(r.time), r.peer, show_time(r.peer_time), show_ratio(r.ratio)]
         for r in rows],
    )


def brief(row: Row) -> str:
    return show_time(row.time) + (f" ({show_ratio(row.ratio)})" if row.ratio else "")


@dataclass
class Column:
    head: str
    cells: dict[str, str]  # by case


def column(head: str, rows: list[Row], show: Callable[[Row], str]) -> Column:
    return Column(head, {row.case: show(row) for row in rows})


def ratio_column(head: str, rows: list[Row], show: Callable[[Row], str]) -> Column:
    result = column(head, rows, show)
    if ratios := [row.ratio for row in rows if row.ratio]:
        result.cells["geometric mean"] = show_ratio(statistics.geometric_mean(ratios))
        result.cells["worst case"] = show_ratio(min(ratios))
    return result


def format_table(formats: dict[str, list[Row]], all_portable: list[Row]) -> str:
    """The first format in full, and the others' times with their ratios to their own peers."""
    first, *others = formats
    rows = formats[first]
    every = [row for name in formats for row in formats[name]]
    portable_rows = {
        name: [row for row in all_portable if row.group == formats[name][0].group]
        for name in formats
    }
    peer = next((row.peer for row in rows if row.peer), "peer")
    columns = [
        column(f"{first}, µs", rows, lambda row: show_time(row.time)),
        column("portable, µs", portable_rows[first], lambda row: show_time(row.time)),
        column(peer, rows, lambda row: show_time(row.peer_time)),
        ratio_column("ratio", rows, lambda row: show_ratio(row.ratio)),
        ratio_column("portable ratio", portable_rows[first], lambda row: show_ratio(row.ratio)),
    ]
    for rate in (row.size / row.time for row in rows if row.case == COPY_CASE and row.size):
        shares = {row.case: f"{row.size / row.time / rate:.0%}" for row in rows if row.size}
        columns.append(Column("of copy bandwidth", shares))
    for name in others:
        columns.append(ratio_column(name, formats[name], brief))
        columns.append(ratio_column(f"{name}, portable", portable_rows[name], brief))

    columns = [c for c in columns if any(c.cells.values())]
    cases = dict.fromkeys([row.case for row in every] + [k for c in columns for k in c.cells])
    return markdown(
        ["case", *(c.head for c in columns)],
        [[case, *(c.cells.get(case, "") for c in columns)] for case in cases],
    )


def tables(rows: list[Row]) -> str:
    families: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        found = FORMAT.search(row.group) or DEEP_FORMAT.search(row.group)
        family = DEEP_FORMAT.sub(" at depth", FORMAT.sub("", row.group))
        families[family][found[1] if found else ""].append(row)
    return "\n\n".join(
        f"### {name}\n\n"
        + (plain_table(formats[""]) if "" in formats else format_table(formats, portable(rows)))
        for name, formats in families.items()
    )


def chart(rows: list[Row]) -> str:
    """Draws each case's three times as bars, cut off where the peer's would dwarf the rest."""
    width, labels, bars, step, top, longest = 860, 300, 400, 42, 40, 350
    shapes = [
        f'<text x="{labels}" y="22" font-weight="bold">RGBA, microseconds a frame: '
        f'<tspan fill="#0b6bcb">gst-hipfilters</tspan>, '
        f'<tspan fill="#c2570c">its portable kernels</tspan> and '
        f'<tspan fill="#777">{html.escape(rows[0].peer)}</tspan></text>'
    ]
    for index, row in enumerate(rows):
        y = top + index * step
        shapes.append(
            f'<text x="{labels - 8}" y="{y + 22}" text-anchor="end">{html.escape(row.case)}</text>'
        )
        for offset, time, color in (
            (0, row.time, "#0b6bcb"),
            (12, row.portable_time or row.time, "#c2570c"),
            (24, row.peer_time or 0, "#aaa"),
        ):
            length = min(time, longest) / longest * bars
            note = show_time(time) + (" (off the scale)" if time > longest else "")
            shapes.append(
                f'<rect x="{labels}" y="{y + offset}" width="{length:.1f}" height="11" '
                f'fill="{color}"/><text x="{labels + length + 4:.1f}" y="{y + offset + 10}" '
                f'font-size="11">{note}</text>'
            )
    height = top + len(rows) * step
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'font-family="sans-serif" font-size="12">\n'
        f'<rect width="{width}" height="{height}" fill="white"/>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chart", type=Path, help="an SVG file to write, if the GPU had a peer")
    parser.add_argument("rows", type=Path, nargs="+")
    args = parser.parse_args()

    lines = [line for path in args.rows for line in path.read_text(encoding="utf-8").splitlines()]
    rows = [parse(line) for line in lines if line and not line.startswith("#")]
    print(*dict.fromkeys(line[2:] for line in lines if line.startswith("#")), sep="\n")
    print("\n" + tables(rows))

    charted = [row for row in rows if row.group == CHARTED_GROUP and row.peer_time]
    if args.chart and charted:
        args.chart.write_text(chart(charted), encoding="utf-8")


if __name__ == "__main__":
    main()
