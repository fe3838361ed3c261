#!/bin/bash
# usage: check.sh SOURCE BUILD FLAWED_AREA
# The sweep and the layers must find each flaw of flawed/flawed.cpp, on PoCL, and none in its sound test.
set -euo pipefail
scripts=$1/scripts
export BUILD=$2
AREAS=$(mktemp -d)
export AREAS
trap 'rm -rf "$AREAS"' EXIT
cp "$3" "$AREAS/test_flawed"
mkdir "$AREAS/survivors"

# expect STATUS COMMAND...; then `shows PATTERN...` looks at its output.
expect() {
    local status=0
    output=$("${@:2}" 2>&1) || status=$?
    ((status == $1)) || { printf '%s\nexited with %s, not %s:\n%s\n' "${*:2}" $status "$1" "$output" && exit 1; }
}
shows() {
    for pattern; do
        grep -qE -- "$pattern" <<<"$output" || { printf 'no line matches %s:\n%s\n' "$pattern" "$output" && exit 1; }
    done
}
sweep() { "$BUILD/test_common/selftest/sweep/clconform_sweep" --areas "$AREAS" --lists "$AREAS" --device portable \
    --layer "$BUILD/test_common/selftest/layers/libclconform_faults.so" "$@"; }
hygiene() { "$scripts/hygiene" "$1" flawed --device portable "${@:2}"; }

expect 1 sweep flawed/compares_with_itself flawed/skips flawed/misses_a_dropped_fill
shows '^CANNOT FAIL flawed/compares_with_itself' 'skips: not swept \(skip: on purpose' \
    '^SURVIVED clEnqueueFillBuffer:drop' '^Tests: 1 can fail, 1 cannot, 1 not swept'
expect 1 sweep flawed/skips
expect 1 sweep flawed/compares_with_itself --proofs-only
expect 0 sweep flawed/misses_a_dropped_fill --proofs-only
expect 1 sweep flawed/ignores_one_built_in --cases 1
shows '^SURVIVED source:call:popcount' '^never fired: source:type:float'
expect 2 sweep flawed/soun
shows "nearest is 'flawed/sound'"

printf '\xef\xbb\xbf# A comment\r\n\r\ncl*:*  Any reason.\r\nsource:*\tAny reason.\r\n' >"$AREAS/survivors/flawed.txt"
expect 0 sweep flawed/sound flawed/misses_a_dropped_fill --record
expect 0 cat "$AREAS/caught.txt"
shows '^clEnqueueNDRangeKernel:repeat flawed/sound' '^source:call:get_global_id flawed/sound'
echo 'clFlush:drop' >"$AREAS/survivors/flawed.txt"
expect 2 sweep flawed/sound
shows 'flawed.txt:1: expected a fault'

rm "$AREAS/survivors/flawed.txt"
printf 'pocl-3.1 awkward=limits\npocl-3.1 -\n' >"$AREAS/set-ups.txt"
export PROOFS=$AREAS/proofs.txt
echo 'flawed/skips  A reason.' >"$AREAS/elsewhere.txt"
LISTS=$AREAS expect 0 "$scripts/sweep" --everywhere flawed/sound flawed/expects_work_groups flawed/skips
shows '^Tests: 1 catch a fault on a driver and 1 under a layer; 0 .* 1 are in elsewhere.txt; 0 not shown'
LISTS=$AREAS expect 1 "$scripts/sweep" --everywhere flawed/sound flawed/compares_with_itself
shows '^NOT SHOWN flawed/compares_with_itself' '^    pocl-3.1 .*CANNOT FAIL'

expect 0 hygiene leaks,awkward,limits,embedded sound
expect 1 hygiene leaks leaks
shows 'leaks leaks an object from clCreateBuffer'
expect 1 hygiene awkward never_flushes expects_an_early_callback expects_zeroed_memory expects_kernels_in_order
shows 'awkward: 4 findings'
expect 1 hygiene limits,embedded expects_work_groups expects_long
shows 'limits: 1 findings' 'embedded: 2 findings' 'expects_work_groups: .*CL_INVALID_WORK_GROUP_SIZE'

oclgrind() { "$scripts/with-driver" oclgrind-21.10 "$scripts/hygiene" oclgrind flawed "$@"; }
expect 0 oclgrind sound
expect 1 oclgrind races
shows 'data race'
expect 1 oclgrind reads_past_the_end
shows 'Invalid read'

for way in crash:crash abort:crash exit:crash hang:timeout; do
    OPENCL_LAYERS=$BUILD/test_common/selftest/layers/libclconform_faults.so CLCONFORM_FAULT=clFinish:process:${way%:*} \
        expect 1 "$3" misses_a_dropped_fill --device portable --timeout 3
    shows "1 ${way#*:}"
done
