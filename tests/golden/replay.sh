#!/usr/bin/env bash
# Runs the lines of a golden file that start with "$ ", in an empty folder, and compares what they
# print with the rest of the file. With --update it rewrites the file instead.
#
# Usage: replay.sh PROGRAM FILE [--update]
set -uo pipefail
program=$(readlink -f "$1")
golden=$(readlink -f "$2")
root=$(readlink -f "$(dirname "$0")/../..")
place=$(mktemp -d)
trap 'rm -r "$place"' EXIT
cd "$place" && cp -r "$root/configs/kernels" . || exit
export XDG_CACHE_HOME=$place/cache

tiletune() { "$program" "$@"; }

# The table, and then the numbers that it rounds or leaves out.
tune() {
  tiletune tune "$@" --top 3 --out out --force &&
    jq -c '.results[] | (.best, .best_drop_in, .stock) // empty | del(.timeline, .ub_map)' out/report.json
}

# Exports paste our own sources, which other tests compare with the tree.
tables_of() { sed -n '/^namespace tuned {/,$p' "$1"; }

# Hashes change with any source file, and line numbers with any edit of a kernel.
masked() {
  sed -E "s|$place|.|g
          s/(hash\"?: ?\"?)[0-9a-f]{16}/\1-/g
          s/(kernels\/[a-z_/]+\.asc\.h):[0-9]+/\1/g"
}

while IFS= read -r line; do
  echo "$line"
  eval "${line#\$ }" </dev/null 2>&1 | masked || echo "[exit $?]"
done < <(grep '^\$ ' "$golden") >replayed

if [[ ${3:-} == --update ]]; then
  cat replayed >"$golden"
else
  diff -u "$golden" replayed || { echo "If that is a gain, run ./dev goldens" >&2; exit 1; }
fi
