#!/usr/bin/env python3
"""Reports what each kernel asks of an AMD card, from the compiler's assembly. It needs no GPU.

Instructions are counted as written, not as run: a loop's count has all of its branches, and leaves
out the loops inside it. Shared memory is the most that any case of the benchmark launches the
kernel with. The waves that a SIMD holds are given as the registers allow, and then as shared memory
does too."""

import argparse
import math
import re
import shlex
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

LIST_LAUNCHES = "tests/benchmarks/kernels/list-launches"
LOOPS_SHOWN = 4
KINDS = {"v": "vector", "s": "scalar", "ds": "shared"}  # the rest reach device memory
# These take four times as long as most vector instructions.
QUARTER_RATE = re.compile(r"v_(mul_(lo|hi)_[iu]32|mad_(co_)?[iu]64_[iu]32|rcp|rsq|sqrt)")


@dataclass
class Launch:
    threads: int
    shared_bytes: int


@dataclass
class Kernel:
    name: str
    loops: dict[str, Counter[str]]  # by header; "" is the code outside every loop
    facts: dict[str, int]


def output_of(command: list[str], build: Path) -> str:
    return subprocess.run(command, cwd=build, check=True, text=True, stdout=subprocess.PIPE).stdout


def largest_launches(build: Path) -> dict[str, Launch]:
    subprocess.run(["ninja", "--quiet", LIST_LAUNCHES], cwd=build, check=True, stdout=sys.stderr)
    rows = [line.split("\t") for line in output_of([LIST_LAUNCHES], build).splitlines()]
    rows.sort(key=lambda row: int(row[2]))
    return {kernel: Launch(int(threads), int(shared)) for kernel, threads, shared, _ in rows}


def compile_commands(build: Path) -> dict[str, list[str]]:
    """The build's own commands for AMD code, by the name of the file of kernels."""
    lines = output_of(["ninja", "-t", "commands", LIST_LAUNCHES], build).splitlines()
    commands = [shlex.split(line) for line in lines if "--offload-arch=" in line]
    return {Path(command[-1]).stem: command for command in commands}


def assemble(command: list[str], target: str, build: Path) -> str:
    kept = [word for word in command if word != "-c" and not word.startswith("--offload-arch=")]
    changes = [f"--offload-arch={target}", "-S", "-MF", "/dev/null", "-o", "-"]
    return output_of(kept + changes, build)


def count_instructions(code: str) -> dict[str, Counter[str]]:
    loops: dict[str, Counter[str]] = {"": Counter()}
    for block in re.split(r"^(?=\.LBB|; %bb\.)", code, flags=re.M):
        header = re.search(r"in Loop: Header=(\w+)|^\.L(\w+):(?=.*Loop Header)", block, flags=re.S)
        counts = loops.setdefault(header[1] or header[2] if header else "", Counter())
        for instruction in re.findall(r"^\t([a-z]+_\w+)", block, flags=re.M):
            counts[KINDS.get(instruction.split("_")[0], "memory")] += 1
            counts["slow"] += bool(QUARTER_RATE.match(instruction))
    return loops


def parse(assembly: str) -> list[Kernel]:
    pattern = r"^(\w+): +; @\1$(.*?); Kernel info:(.*?); COMPUTE_PGM"
    return [
        Kernel(
            name,
            count_instructions(code),
            {key: int(value) for key, value in re.findall(r"; (\w+): (\d+)", facts)},
        )
        for name, code, facts in re.findall(pattern, assembly, flags=re.M | re.S)
    ]


def waves_by_shared_memory(target: str, threads: int, shared_bytes: int) -> float:
    """Four SIMDs share it: those of a compute unit on gfx9, and of a work-group processor later."""
    is_gfx9 = target.startswith("gfx9")
    wave, room = (64, 64 << 10) if is_gfx9 else (32, 128 << 10)
    return room // shared_bytes * math.ceil(threads / wave) / 4 if shared_bytes else math.inf


def show_counts(counts: Counter[str]) -> str:
    return "/".join(str(counts[kind]) for kind in ("vector", "slow", "scalar", "shared", "memory"))


def describe(kernel: Kernel, target: str, launch: Launch | None) -> list[str]:
    facts = kernel.facts
    loops = [counts for header, counts in kernel.loops.items() if header]
    loops.sort(key=lambda counts: -counts["vector"])
    shared = waves = "not launched"
    if launch:
        size = facts["LDSByteSize"] + launch.shared_bytes
        shared = str(size)
        waves = f"{min(facts['Occupancy'], waves_by_shared_memory(target, launch.threads, size)):g}"
    return [
        kernel.name,
        *(str(facts[key]) for key in ("NumVgprs", "NumSgprs", "ScratchSize")),
        shared,
        str(facts["Occupancy"]),
        waves,
        show_counts(kernel.loops[""]),
        ", ".join(show_counts(counts) for counts in loops[:LOOPS_SHOWN]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder with amd among its vendors")
    parser.add_argument("targets", nargs="*", default=["gfx1100", "gfx942"])
    parser.add_argument("--match", default="", help="only the files of kernels with such a name")
    args = parser.parse_args()

    launches = largest_launches(args.build)
    by_name = compile_commands(args.build)
    commands = [command for name, command in by_name.items() if re.search(args.match, name)]
    if not commands:
        sys.exit(f"{args.build} builds no AMD code from a file that matches '{args.match}'")

    head = ["kernel", "VGPRs", "SGPRs", "scratch", "shared", "waves by registers", "waves",
            "outside loops", "largest loops"]
    print("Instructions are vector/those of them at quarter rate/scalar/shared/device memory.")
    for target in args.targets:
        rows = [head, ["---"] + ["--:"] * (len(head) - 1)]
        for command in commands:
            for kernel in parse(assemble(command, target, args.build)):
                rows.append(describe(kernel, target, launches.get(kernel.name)))
        print(f"\n### {target}\n", *("| " + " | ".join(row) + " |" for row in rows), sep="\n")


if __name__ == "__main__":
    main()
