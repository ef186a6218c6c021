"""tidy.py BUILD_DIR FILE...: runs clang-tidy on C++ sources, a CMake target at a time.

Parsing headers is most of clang-tidy's time, so a target's sources are joined into one
file. They are pasted in, not included, because several checks and the static analyzer
look only at the main file. BUILD_DIR must be configured with BELFRY_UNITY=OFF.

A target that has passed is skipped until its text, flags, checks or tool change.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "belfry/tidy"
TIDY = "clang-tidy-22"
GCC_ONLY = ("--param", "-Wno-subobject-linkage")


@dataclass
class Target:
    name: str
    compiler: str
    flags: list[str]
    sources: list[Path] = field(default_factory=list)


def read_targets(build: Path, files: set[Path]) -> list[Target]:
    """Each of `files` in the first target that compiles it."""
    targets: dict[str, Target] = {}
    left = set(files)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source not in left:
            continue
        left.remove(source)
        compiler, *flags, _, output, _, _ = shlex.split(entry["command"])  # -o O -c S
        flags = [flag for flag in flags if not flag.startswith(GCC_ONLY)]
        name = output.split(".dir/")[0].replace("/CMakeFiles", "")
        targets.setdefault(name, Target(name, compiler, flags)).sources.append(source)
    if left:
        sys.exit("\n".join(f"{file} is in no CMake target" for file in sorted(left)))
    return list(targets.values())


def lines_of(source: Path) -> list[str]:
    return source.read_text().removesuffix("\n").split("\n")


def check(target: Target, build: Path) -> str:
    """Returns the findings, at their lines in the real sources."""
    joined = build / "tidy" / f"{target.name}.cc"
    joined.parent.mkdir(parents=True, exist_ok=True)
    texts = {source: lines_of(source) for source in target.sources}
    joined.write_text("".join(f"{line}\n" for text in texts.values() for line in text))
    places = [f"{path}:{n + 1}" for path in texts for n in range(len(texts[path]))]

    config = subprocess.check_output([TIDY, "--dump-config", joined, "--"], text=True)
    flags = target.flags

    # With comments and macros, since checks read both.
    command = [target.compiler, *flags, "-E", "-P", "-C", "-dD", str(joined)]
    text = subprocess.run(command, capture_output=True, text=True).stdout
    version = subprocess.check_output([TIDY, "--version"], text=True)
    inputs = "\0".join([version, config, *flags, text]).replace(str(ROOT), "")
    passed = CACHE / hashlib.sha256(inputs.encode()).hexdigest()
    if passed.exists():
        return ""

    command = [TIDY, "--quiet", str(joined), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        CACHE.mkdir(parents=True, exist_ok=True)
        passed.touch()
        return ""
    findings = f"{result.stdout}{result.stderr}{target.name} has findings\n"
    place = re.compile(re.escape(str(joined)) + r":(\d+)")
    return place.sub(lambda match: places[int(match[1]) - 1], findings)


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    targets = read_targets(build, {Path(file).resolve() for file in sys.argv[2:]})
    for config in [".clang-tidy", "tests/.clang-tidy"]:  # Each applies to its folder.
        (build / "tidy" / config).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / config, build / "tidy" / config)
    targets.sort(key=lambda target: -len(target.sources))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        findings = "".join(pool.map(lambda target: check(target, build), targets))
    sys.exit(findings or None)


if __name__ == "__main__":
    main()
