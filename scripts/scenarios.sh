#!/usr/bin/env bash
# scenarios.sh BELFRY FILE...: runs each scenario on a shard of its own, and then against a live
# `belfry serve` of its world, unless it restarts or changes over to another folder.
set -euo pipefail
belfry=$1
shift
"$belfry" simulate "$@"

scratch=$(mktemp -d)
shard=
trap '[[ -z $shard ]] || kill "$shard"; rm -rf "$scratch"' EXIT
echo "Against a live shard:"
for file in "$@"; do
  if grep -Eq '^[^#]*\breload\s+[^#[:space:]]|^\s*restart\b' "$file"; then
    echo "not run  $file (it needs a shard of its own)"
    continue
  fi
  world=$(dirname "$file")/$(awk '$1 == "world" { print $2 }' "$file")
  exec {log}< <(exec "$belfry" serve "$world" --db "$scratch/shard.db" --listen 0 2>&1)
  shard=$!
  serving=
  until [[ $serving == *" info serving "* ]]; do read -r -u "$log" serving; done
  "$belfry" simulate --server "${serving##* }" "$file" | sed '$d'
  kill "$shard"
  cat <&"$log" >/dev/null
  exec {log}<&-
  shard=
  rm "$scratch"/shard.db*
done
