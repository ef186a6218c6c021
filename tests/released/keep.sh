#!/usr/bin/env bash
# keep.sh VERSION: has build/belfry write a database with something in every table, and keeps it in
# tests/released/VERSION. Run it from the project's root, for each release with a new migration.
set -euo pipefail
belfry=$PWD/build/belfry
mkdir "tests/released/$1"
cp -r migrations "tests/released/$1"
cp -r worlds/starter "tests/released/$1/world"
cd "tests/released/$1"
rm -r world/.vscode
sed -i 's/"kind": "level", /&"zone": "town", /' world/map.json
echo '{"kind": "interaction", "id": "my:threaten", "trust": -20, "fear": 70}' >world/threaten.json
unset "${!BELFRY_@}"

start() {
  "$belfry" serve world --zone town --db shard.db --listen 0 --paused 2>log &
  until BELFRY_SERVER=$(grep -soP ' serving .* on \K\S+$' log); do
    kill -0 $!
    sleep 0.1
  done
  export BELFRY_SERVER
}

stop() {
  kill $!
  wait $!
  rm log
}

keep() {
  local words answer
  words=$(printf '"%s", ' "$@")
  answer=$("$belfry" "$@" --json)
  echo "{\"command\": [$words\"--json\"], \"answer\": $answer}" >>answers.jsonl
}

start
"$belfry" clock set "d3 07:30"
"$belfry" clock rate 30
"$belfry" spawn my:tam --routine my:osric_day --home cottage --name "Old Tam" --trust 40
"$belfry" spawn my:una --routine my:marta_day
"$belfry" remove my:pip
"$belfry" animals pond core:duck
"$belfry" order give my:marta sit pond else visit green --id rest --for 5h --priority 2
"$belfry" clock set 07:45
"$belfry" flag rain on
"$belfry" raid start --npc my:una --rally green --id wolves --for 2h
"$belfry" interact my:marta ann my:threaten --text "Hand over the bread." --request-id turn
"$belfry" clock set 07:47
stop

# The answers come from a copy, so that what is kept has been through just one run.
cp shard.db kept.db
start
for list in clock npcs flags animals orders raids; do keep "$list"; done
for npc in my:marta my:osric my:tam my:una; do keep npc "$npc"; done
keep relationships ann
keep player export ann
stop
mv kept.db shard.db
