#!/usr/bin/env bash
# Installs what a make target needs on Debian or Ubuntu, if it is missing.
# Usage: setup.sh GROUP...   where a group is build, test, lint, doc, cross or lal
set -euo pipefail

declare -A packages=(
    [build]="build-essential cmake pkg-config libgsl-dev libfftw3-dev libcmocka-dev"
    [test]="valgrind python3-dev python3-venv openmpi-bin libopenmpi-dev"
    [lint]="clang-format clang-tidy python3-dev python3-venv"
    [doc]="doxygen"
    [cross]="clang libclang-rt-dev gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"
)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu: make sure that you have the equivalents of $*"
        return
    fi
    local missing=()
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Only conda-forge packages LALSimulation's C headers.
install_lal() {
    local prefix=$PWD/build/lal conda
    [[ -e $prefix/include/lal/LALSimIMR.h ]] && return
    if conda=$(command -v micromamba mamba conda | head -n 1) && [[ $conda ]]; then
        echo "Installing LALSimulation 6.2 in build/lal"
        "$conda" create -y -q -p "$prefix" -c conda-forge python=3.12 liblalsimulation=6.2
    else
        echo "No micromamba, mamba or conda: the C tests and benchmarks that link LALSimulation are left out"
    fi
}

# Debian's Arm libraries are unpacked beside the build, so the machine gains no second architecture.
unpack_arm_libraries() {
    local root=$PWD/build/arm-root
    [[ -e $root/usr/include/cmocka.h ]] && return
    local options=(-o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::Lists=$root/lists"
        -o "Dir::Cache=$root/cache" -o Dir::State::Status=/dev/null)
    mkdir -p "$root/lists/partial" "$root/cache"
    apt-get "${options[@]}" -qq update
    (cd "$root" && apt-get "${options[@]}" -qq download libgsl-dev libfftw3-dev libcmocka-dev libcmocka0)
    for archive in "$root"/*.deb; do dpkg -x "$archive" "$root"; done
    find "$root" -xtype l -delete # links to shared libraries that were not fetched; the archives serve
}

for group; do
    case $group in
    lal) install_lal ;;
    *) read -ra wanted <<<"${packages[$group]}" && install_packages "${wanted[@]}" ;;&
    cross) unpack_arm_libraries ;;
    esac
done
