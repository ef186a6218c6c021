#!/usr/bin/env bash
# tidy.sh BUILD_DIR FILE: runs clang-tidy on a file that has been built, unless it has passed before
# with the same tool, checks, flags and text of everything that it includes.
set -euo pipefail
build=$1
file=$2
passes=${XDG_CACHE_HOME:-$HOME/.cache}/belfry/tidy

object=$(ninja -C "$build" -t query "$PWD/$file" | grep -m 1 -o '[^ ]*\.o$')
mapfile -t inputs < <(ninja -C "$build" -t deps "$object" | sed -n 's/^    //p')
if ((${#inputs[@]} == 0)); then
  echo "$file has not been built in $build" >&2
  exit 1
fi
key=$(
  {
    clang-tidy-22 --version
    ninja -C "$build" -t commands -s "$object" | sed "s#$PWD##g"
    cat .clang-tidy tests/.clang-tidy
    cd "$build" && cat "${inputs[@]}"
  } | sha256sum
)
pass=$passes/${key%% *}
[[ ! -e $pass ]] || exit 0

if ! findings=$(clang-tidy-22 -p "$build" --quiet "$file" 2>&1); then
  echo "$findings" >&2
  exit 1
fi
mkdir -p "$passes"
touch "$pass"
