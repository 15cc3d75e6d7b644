#!/usr/bin/env bash
# Runs clang-tidy on all the C and C++, once `make test` has configured its builds. Usage: tidy.sh JOBS
# It cannot parse this CUDA's headers as CUDA, so nvcc's warnings guard the .cu files; the physics
# in them is checked here, in its CPU builds.
set -euo pipefail
cd "$(dirname "$0")/.."
jobs=$1

# Checks the files that a build compiles and that match a pattern, each for one instruction set.
check_build() {
    local database
    database=$(mktemp -d)
    python3 - "$1/compile_commands.json" "$2" "$database/compile_commands.json" <<'END' |
import json, re, sys
entries = {e["file"]: e for e in json.load(open(sys.argv[1])) if re.search(sys.argv[2], e["file"])}
open(sys.argv[3], "w").write(json.dumps(list(entries.values())).replace(" -fsched-pressure", ""))  # GCC's own
print(*entries, sep="\n")
END
        xargs -r -d '\n' -n 1 -P "$jobs" clang-tidy --quiet -p "$database" --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-error --extra-arg=-fno-caret-diagnostics
    rm -r "$database"
}

check_build build/test '\.c$'
# pip has removed the NumPy that it built with.
C_INCLUDE_PATH=$(build/venv/bin/python -c 'import numpy; print(numpy.get_include())') \
    check_build build/wheel '/src/python/.*\.c$'
git ls-files 'cuda/*absent.c' test/fuzz.c '*.cpp' |
    xargs -I{} -P "$jobs" clang-tidy --quiet {} -- -fno-caret-diagnostics -D_GNU_SOURCE -Iinclude -Isrc -Iplatform -Itest/support
