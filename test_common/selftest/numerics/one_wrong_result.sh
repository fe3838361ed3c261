#!/bin/bash
# usage: one_wrong_result.sh TEST_MATH NUDGE_LAYER
# A result just past the bound, at one input in one lane of one width, must fail on PoCL. One on the bound must pass.
set -euo pipefail
math=$1
export OPENCL_LAYERS=$2

# expect NUDGE FUNCTION LEVEL PATTERN
expect() {
    local output
    output=$(CLCONFORM_NUDGE=$1 "$math" "builtin/$2/float" --level "$3" --device portable 2>&1) || true
    grep -qE -- "$4" <<<"$output" || { printf 'with "%s", no line matches %s:\n%s\n' "$1" "$4" "$output" && exit 1; }
}

# sqrt may be 3 ULP out, and PoCL's is exact.
expect '16 11 0x3f800000 -3' sqrt quick '^PASSED'
expect '16 11 0x3f800000 -4' sqrt quick 'a = 0x1p\+0 .* at width 16 lane 11:'
expect '3 2 0x80000000 1' fabs quick 'a = -0x0p\+0 .* at width 3 lane 2:'
expect '1 0 0x007fffff -1' fabs quick '\(0x007fffff\) .* at width 1:'

# An ordinary float, early in the sweep so that this is soon over. With seed 0 it is in the lane of its low bits.
expect '1 0 0x00c0ffed 4' sqrt exhaustive '\(0x00c0ffed\) .* at width 1:'
expect '8 5 0x00c0ffed 1' fabs standard '^PASSED'
expect '8 5 0x00c0ffed 1' fabs exhaustive '\(0x00c0ffed\) .* at width 8 lane 5:'
