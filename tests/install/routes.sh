#!/usr/bin/env bash
# routes.sh BUILD_DIR: takes each route of docs/install.md away from the checkout, and has a game
# that was built by it play a conversation in the demo town.
set -euo pipefail
root=$PWD
build=$root/$1
scratch=$(mktemp -d)
shard=
trap '[[ -z $shard ]] || kill "$shard"; wait; rm -rf "$scratch"' EXIT
unset "${!BELFRY_@}"

# Configuring fails if it so much as looks for what only the server needs.
no_server=(-DCMAKE_DISABLE_FIND_PACKAGE_{Boost,CLI11,CURL,GTest,SQLite3,jsoncpp,spdlog}"=ON")

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

quietly() { "$@" >"$scratch/log" 2>&1 || fail "$*"$'\n'"$(tail -n 40 "$scratch/log")"; }

# start_demo PROGRAM: sets `shard` and `address`.
start_demo() {
  mkdir tmp
  TMPDIR=$PWD/tmp "$1" demo --listen 0 --http 0 --paused 2>shard.log &
  shard=$!
  until address=$(grep -soP ' serving .* on \K\S+$' shard.log); do
    kill -0 "$shard" || fail "$1 demo: $(cat shard.log)"
    sleep 0.1
  done
}

stop_demo() {
  kill "$shard"
  wait "$shard" || fail "the demo did not stop cleanly: $(cat shard.log)"
  shard=
  rmdir tmp || fail "the demo left files behind"
  rm shard.log
}

# play NAME "LIBRARY..." [CMAKE FLAG...]: builds the game with each library, and runs it.
play() {
  local name=$1 library
  quietly cmake -S game -B "$name" -G Ninja -DLIBRARIES="${2// /;}" "${no_server[@]}" "${@:3}"
  quietly ninja -C "$name" -j "$(nproc)"
  for library in $2; do
    quietly "$name/with_$library" "$address" "$name-$library"
    grep -q 'Marta seems .*(trust' "$scratch/log" || fail "$name: $(cat "$scratch/log")"
  done
  echo "ok $name"
}

# check_exports PREFIX
check_exports() {
  local exported name
  exported=$(nm --dynamic --defined-only --demangle --just-symbols "$1"/lib*/libbelfry.so)
  grep -q '^belfry::Client::Connect' <<<"$exported" || fail "Client::Connect is not exported"
  ! grep -v '^belfry::' <<<"$exported" || fail "those are exported, and not Belfry's"
  ! grep -E 'grpc|google|absl|::v1::' <<<"$exported" || fail "those exports name a dependency"
  ! grep -aoE '(google/rpc|grpc/health)/[a-z0-9_/]+\.proto' "$1"/lib*/libbelfry.so ||
    fail "those would clash with a game's own copies"
  for name in $(readelf --wide --syms --demangle "$1"/lib*/libbelfry_client.a |
    grep -oP 'FUNC +GLOBAL +HIDDEN +\d+ belfry::\K\w+' | sort -u); do
    ! grep -E "(class|struct) $name \{|[ *]$name\(" "$1"/include/belfry/*.h ||
      fail "$name is public, but lacks BELFRY_API"
  done
  echo "ok exports of $1"
}

# The checkout as it is now, with or without a commit.
mkdir "$scratch/belfry"
git ls-files -z --cached --others --exclude-standard |
  tar -c --null --ignore-failed-read -T - | tar -x -C "$scratch/belfry"
cd "$scratch"
git -C belfry init -q -b main
git -C belfry add -A
git -C belfry -c user.name=test -c user.email=test@localhost commit -qm snapshot
cp -r "$root/tests/install/game" game
cp "$root/client_sdk/examples/town_chat.cc" game

quietly cmake --install "$build" --prefix first-place
mv first-place installed
! grep -rF -e "$root" -e first-place installed/lib*/cmake || fail "it cannot be moved"
start_demo installed/bin/belfry
check_exports installed
play cmake-install "client client_shared" -DCMAKE_PREFIX_PATH="$PWD/installed"
play shared-without-grpc client_shared -DCMAKE_PREFIX_PATH="$PWD/installed" \
  -DBELFRY_COMPONENTS=shared -DCMAKE_DISABLE_FIND_PACKAGE_{gRPC,Protobuf,absl}=ON
! cmake -S game -B without-grpc -G Ninja -DCMAKE_PREFIX_PATH="$PWD/installed" \
  -DCMAKE_DISABLE_FIND_PACKAGE_gRPC=ON >log 2>&1 || fail "the static library did without gRPC"
grep -q 'Belfry needs the package gRPC' log || fail "$(cat log)"
stop_demo

quietly cpack --config "$build/CPackConfig.cmake" -B packages
quietly apt-get install --simulate --no-install-recommends ./packages/belfry{,-sdk}_*.deb
for package in packages/*.deb; do
  [[ $(dpkg-deb --field "$package" Depends) == *libgrpc++* ]] || fail "$package lacks dependencies"
  dpkg-deb --extract "$package" unpacked
done
start_demo unpacked/usr/bin/belfry
play deb "client client_shared" -DCMAKE_PREFIX_PATH="$PWD/unpacked/usr"

# Unoptimised, which is quicker and leaves every inline function to be hidden.
quietly cmake -S belfry -B sdk -G Ninja -DBELFRY_SERVER=OFF -DCMAKE_BUILD_TYPE=None "${no_server[@]}"
quietly ninja -C sdk -j "$(nproc)"
quietly cmake --install sdk --prefix sdk-installed
! grep -E 'PROTO_DIR|libjwt|prometheus' sdk/CMakeCache.txt || fail "the SDK looked for those"
rm -r sdk
check_exports sdk-installed
play sdk-alone "client client_shared" -DCMAKE_PREFIX_PATH="$PWD/sdk-installed"

play fetch-content "client client_shared" -DBELFRY_URL="file://$PWD/belfry"
quietly cmake --install fetch-content --prefix game-installed
[[ $(ls game-installed) == bin ]] || fail "Belfry has added itself to the game's own install"
quietly cmake -S game -B own-grpc -G Ninja -DLIBRARIES=client -DBELFRY_URL="file://$PWD/belfry" \
  -DCMAKE_PROJECT_game_INCLUDE="$PWD/belfry/tests/install/own_grpc.cmake" \
  -DCMAKE_DISABLE_FIND_PACKAGE_gRPC=ON
quietly ninja -C own-grpc belfry_refusal
echo "ok own-grpc"
stop_demo
echo "install: every route works"
