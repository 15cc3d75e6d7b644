#!/usr/bin/env bash
# Installs a build, and builds users' programs against it with CMake and with pkg-config.
# Usage: check.sh BUILD_DIRECTORY [NVCC]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --prefix "$work/prefix" >/dev/null

cmake -S "$here" -B "$work/user" -DCMAKE_PREFIX_PATH="$work/prefix"
cmake --build "$work/user"
"$work/user/from_c"
"$work/user/from_cpp"
if (($# > 1)); then
    cmake -S "$here" -B "$work/cuda" -DCMAKE_PREFIX_PATH="$work/prefix" -DCMAKE_CUDA_COMPILER="$2"
    cmake --build "$work/cuda" --target from_cuda
fi

export PKG_CONFIG_PATH
PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name phenomrt.pc)")
read -ra flags <<<"$(pkg-config --cflags --libs phenomrt)"
sed -n '/^```c$/,/^```$/{/^```/!p}' "$here/../../README.md" >"$work/readme.c"
cc -std=c11 -Wall -Wextra -Werror "$work/readme.c" "${flags[@]}" -o "$work/demo"
[[ $("$work/demo") == -1.595413e-24 ]]

echo "Symbols without the prefix, and FFT libraries in a program that only wants waveforms:"
find "$work/prefix" -name '*.a' -exec nm -g --defined-only {} + |
    awk 'NF == 3 && $3 !~ /^(prt_|DW\.ref\.)/ { print; found = 1 } END { exit found }'
ldd "$work/demo" | awk '/fft/ { print; found = 1 } END { exit found }'
