"""compile_alone.py BUILD_DIR FILE...: checks that each C++ source compiles by itself.

A unity build hides a missing #include, if an earlier source of the target has it.
BUILD_DIR must be configured with BELFRY_UNITY=OFF.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tidy import read_targets


def errors_of(command: list[str]) -> str:
    result = subprocess.run(command, capture_output=True, text=True)
    return (result.stderr or f"{command[-1]} failed\n") if result.returncode else ""


def main() -> None:
    files = {Path(file).resolve() for file in sys.argv[2:]}
    commands = [
        ["clang++-22", *target.flags, "-w", "-fsyntax-only", str(source)]
        for target in read_targets(Path(sys.argv[1]), files)
        for source in target.sources
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sys.exit("".join(pool.map(errors_of, commands)) or None)


if __name__ == "__main__":
    main()
