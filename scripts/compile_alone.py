"""compile_alone.py BUILD_DIR FILE...: checks that each C++ source compiles by itself.

A unity build hides a missing #include, if an earlier source of the target has it. The
common libraries are precompiled, as in the build, so only other includes are checked.
BUILD_DIR must be configured with BELFRY_UNITY=OFF.
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tidy import read_targets

CLANG = ["clang++-22", "-std=c++20", "-w"]
COMMON = re.compile(r"#include <(?:\w+|(?:absl|google|grpcpp|gmock|gtest)/.+)>")


def precompile(files: set[Path], build: Path) -> Path:
    includes = {line for file in files for line in COMMON.findall(file.read_text())}
    header, precompiled = build / "common.h", build / "common.pch"
    header.write_text("".join(f"{line}\n" for line in sorted(includes)))
    flags = ["-xc++-header", "-fpch-instantiate-templates", "-o", str(precompiled)]
    subprocess.run([*CLANG, *flags, str(header)], check=True)
    return precompiled


def errors_of(command: list[str]) -> str:
    result = subprocess.run(command, capture_output=True, text=True)
    return (result.stderr or f"{command[-1]} failed\n") if result.returncode else ""


def main() -> None:
    build = Path(sys.argv[1])
    files = {Path(file).resolve() for file in sys.argv[2:]}
    check = [*CLANG, "-fsyntax-only", "-include-pch", str(precompile(files, build))]
    commands = []
    for target in read_targets(build, files):
        # Flags for code generation would have to match the precompiled header's.
        flags = [flag for flag in target.flags if not re.match("-[Ofp]", flag)]
        commands += [[*check, *flags, str(source)] for source in target.sources]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sys.exit("".join(pool.map(errors_of, commands)) or None)


if __name__ == "__main__":
    main()
