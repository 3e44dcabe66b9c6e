#!/usr/bin/env python3
"""Writes the C file that defines hf_module_NAME from its compiled kernels."""

import argparse
import json
from pathlib import Path

# The field of HfModule for each kind of file.
KINDS = {".hipfb": "amd", ".ptx": "nvidia"}


def include(symbol: str, code: Path) -> str:
    """Returns C that makes `symbol` the file's bytes and then a zero."""
    assembly = [
        ".pushsection .rodata",
        f".globl {symbol}",
        f".hidden {symbol}",
        f"{symbol}: .incbin {json.dumps(str(code), ensure_ascii=False)}",
        ".byte 0",
        ".popsection",
    ]
    text = json.dumps("\n".join(assembly), ensure_ascii=False)
    return f"__asm__ ({text});\nextern const char {symbol}[];\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("output", type=Path)
    parser.add_argument("code", type=Path, nargs="*")
    args = parser.parse_args()

    source = '#include "hip/module.h"\n'
    fields = f'.name = "{args.name}"'
    for code in args.code:
        vendor = KINDS[code.suffix]
        symbol = f"hf_{vendor}_code_{args.name}"
        source += include(symbol, code)
        fields += f", .{vendor} = {symbol}"
        if vendor == "amd":
            fields += f", .amd_size = {code.stat().st_size}"
    source += f"const HfModule hf_module_{args.name} = {{ {fields} }};\n"
    args.output.write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main()
