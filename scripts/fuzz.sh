#!/usr/bin/env bash
# fuzz.sh BUILD_DIR TARGET SECONDS: runs a fuzzer that has been built, until its time is up or it
# finds a fault. Its log, the inputs that it keeps and any that found a fault go in BUILD_DIR/TARGET.
set -euo pipefail
program=$1/fuzz_$2
folder=$1/$2
mkdir -p "$folder/corpus"

# Binutils can name a stack's lines on a machine that has no llvm-symbolizer.
export ASAN_OPTIONS=external_symbolizer_path=/usr/bin/addr2line:${ASAN_OPTIONS:-}
export UBSAN_OPTIONS=external_symbolizer_path=/usr/bin/addr2line:print_stacktrace=1:${UBSAN_OPTIONS:-}

echo "Fuzzing $2 for $3 s; the log is $folder/log"
if ! "$program" -max_total_time="$3" -max_len=8192 -timeout=10 -rss_limit_mb=2048 \
  -dict="tests/fuzz/$2.dict" -artifact_prefix="$folder/" -print_funcs=0 -print_final_stats=1 \
  "$folder/corpus" "$folder/seeds" >"$folder/log" 2>&1; then
  grep -v '^#[0-9]' "$folder/log" >&2
  echo "To see it again, run $program on that input; keep it in tests/fuzz/faults/." >&2
  exit 1
fi
grep -E '^(#[0-9]+\s+DONE|Done) ' "$folder/log"
