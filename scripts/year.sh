#!/usr/bin/env bash
# year.sh BELFRY WORLD: checks a world, runs it for 365 days with a restart on the way, and fails
# unless everyone ends up as in a world that began only two days before.
set -euo pipefail
belfry=$1
world=$(realpath "$2")
"$belfry" check "$world"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s "$world" "$scratch/world"

# ending STEP...: prints where everyone is at the end.
ending() {
  printf '%s\n' "world world" "$@" "run d366 12:00" look >"$scratch/year.scenario"
  "$belfry" simulate "$scratch/year.scenario"
}
ending "start d1 00:00" "run d180 12:00" restart >"$scratch/year"
ending "start d364 12:00" >"$scratch/days"
diff "$scratch/days" "$scratch/year"
echo "ok  a year of $2"
