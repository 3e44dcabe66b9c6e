#!/usr/bin/env python3
"""Turns the benchmarks' rows into Markdown tables and a chart.

A row is tab-separated: group, case, our microseconds, and then, where there are any, the peer, its
microseconds, and the bytes of the frames read and written."""

import argparse
import html
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

# Groups that differ only in this share a table.
FORMAT = re.compile(r" (RGBA|RGB|GRAY8|NV12)\b")
CHARTED_GROUP = "GPU RGBA"
COPY_CASE = "4K copy"


@dataclass
class Row:
    group: str
    case: str
    time: float
    peer: str
    peer_time: float | None
    size: int | None

    @property
    def ratio(self) -> float | None:
        return self.peer_time / self.time if self.peer_time else None


def parse(line: str) -> Row:
    group, case, time, peer, peer_time, size = (line.split("\t") + [""] * 3)[:6]
    return Row(
        group,
        case,
        float(time),
        peer,
        float(peer_time) if peer_time else None,
        int(size) if size else None,
    )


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


def brief(row: Row | None) -> str:
    if row is None:
        return ""
    return show_time(row.time) + (f" ({show_ratio(row.ratio)})" if row.ratio else "")


def format_table(formats: dict[str, list[Row]]) -> str:
    """The first format in full, and the others' times with their ratios to their own peers."""
    first, *others = formats
    by_case = {name: {row.case: row for row in rows} for name, rows in formats.items()}
    copy = by_case[first].get(COPY_CASE)
    peer = next((row.peer for row in formats[first] if row.peer), "peer")
    lines = []

    for case in dict.fromkeys(row.case for rows in formats.values() for row in rows):
        row = by_case[first].get(case)
        cells = [case, "", "", ""]
        if row:
            cells[1:] = [show_time(row.time), show_time(row.peer_time), show_ratio(row.ratio)]
        if copy and copy.size:
            share = row.size / row.time * copy.time / copy.size if row and row.size else None
            cells.append(f"{share:.0%}" if share else "")
        lines.append(cells + [brief(by_case[name].get(case)) for name in others])

    ratios = {name: [row.ratio for row in rows if row.ratio] for name, rows in formats.items()}
    means = [show_ratio(statistics.geometric_mean(r)) if r else "" for r in ratios.values()]
    share_head = ["of copy bandwidth"] if copy and copy.size else []
    lines.append(["geometric mean", "", "", means[0], *[""] * len(share_head), *means[1:]])
    return markdown(["case", f"{first}, µs", peer, "ratio", *share_head, *others], lines)


def tables(rows: list[Row]) -> str:
    families: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        found = FORMAT.search(row.group)
        families[FORMAT.sub("", row.group)][found[1] if found else ""].append(row)
    return "\n\n".join(
        f"### {name}\n\n" + (plain_table(formats[""]) if "" in formats else format_table(formats))
        for name, formats in families.items()
    )


def chart(rows: list[Row]) -> str:
    """Draws each case's two times as bars, cut off where the peer's would dwarf the rest."""
    width, labels, bars, step, top, longest = 860, 300, 400, 30, 40, 350
    shapes = [
        f'<text x="{labels}" y="22" font-weight="bold">RGBA, microseconds a frame: '
        f'<tspan fill="#0b6bcb">gst-hipfilters</tspan> and '
        f'<tspan fill="#777">{html.escape(rows[0].peer)}</tspan></text>'
    ]
    for index, row in enumerate(rows):
        y = top + index * step
        shapes.append(
            f'<text x="{labels - 8}" y="{y + 16}" text-anchor="end">{html.escape(row.case)}</text>'
        )
        for offset, time, color in ((0, row.time, "#0b6bcb"), (12, row.peer_time or 0, "#aaa")):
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
