#!/usr/bin/env bash
# tidy.sh BUILD_DIR FILE: runs clang-tidy on a file that has been built, unless it has passed before
# with the same tool, checks, flags and text of everything that it includes.
set -euo pipefail
build=$1
file=$2
passes=${XDG_CACHE_HOME:-$HOME/.cache}/belfry/tidy

not_built() {
  echo "$file has not been built in $build" >&2
  exit 1
}

# A file may be compiled for several targets. The first will do.
mapfile -t objects < <(ninja -C "$build" -t query "$PWD/$file" | grep -o '[^ ]*\.o$')
((${#objects[@]} > 0)) || not_built
object=${objects[0]}
mapfile -t inputs < <(ninja -C "$build" -t deps "$object" | sed -n 's/^    //p')
((${#inputs[@]} > 0)) || not_built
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
