#!/bin/bash
# Checks that the given executables' parity tables hold exactly the Khronos names, and that each target exists.
set -euo pipefail

expected() {
    awk '/^#/ { next } /:$/ { executable = substr($1, 1, length($1) - 1); next }
         { for (i = 1; i <= NF; ++i) print executable, $i }' "$(dirname "$0")/khronos-names.txt"
}

tables=$(for area; do "$area" --list-khronos; done)
diff --label "the Khronos names" --label "the parity tables" -U0 <(expected | sort) <(awk '{ print $2, $1 }' <<<"$tables" | sort)

for area; do
    mapfile -t names < <("$area" --list-khronos | cut -f 2)
    "$area" --list-cases "${names[@]}" >/dev/null
done
echo "$(wc -l <<<"$tables") Khronos names are covered."
