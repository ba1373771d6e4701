# shellcheck shell=bash
# What the scripts in tools/ share: packages, the Python environment and builds. To be sourced.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

# g++ is nvcc's host compiler.
# shellcheck disable=SC2034 # for the scripts that source this
build_packages=(
    gcc g++ cmake ninja-build pkg-config libhdf5-dev libconfig-dev libmuparser-dev libpng-dev libtiff-dev
    libjpeg-dev libexif-dev libgraphicsmagick1-dev libnetpbm-dev librsvg2-dev libxxhash-dev libjson-c-dev
    libcsv-dev libicu-dev libcairo2-dev libgif-dev libsuitesparse-dev fonts-dejavu-core libopenmpi-dev
    openmpi-bin libhypre-dev
)

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
    say "$@"
    exit 1
}

# in_turn FILE COMMAND...: tools/test and tools/lint may run side by side, and must not install the same twice.
in_turn() { (flock 9 && "${@:2}" 9<&-) 9<"$1"; }

# missing_packages PACKAGE...: prints those that are not installed.
missing_packages() {
    local package
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || echo "$package"
    done
}

# Unlike a refused command, a refused `sudo -l` is not reported to the administrator.
can_install() { command -v apt-get >/dev/null && { ((EUID == 0)) || sudo -l >/dev/null 2>&1; }; }

# need_packages PACKAGE...: installs those that are missing, and stops rather than remove any other.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        say "this system has no apt, so install the likes of these yourself: $*"
        return
    fi
    local missing as_root=()
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0

    can_install || die "have someone with root install these, then run this again: ${missing[*]}"
    say "installing the missing packages: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    in_turn "$root/tools/common.sh" "${apt[@]}" update </dev/null >&2 ||
        say "could not refresh every package list; trying those at hand"
    in_turn "$root/tools/common.sh" "${apt[@]}" install -y --no-remove --no-install-recommends "${missing[@]}" \
        </dev/null >&2 || die "could not install, without removing anything: ${missing[*]}"
}

# Makes .venv, and makes it again whenever the pins or the checkout's place change.
need_venv() { in_turn "$root/tools/requirements.txt" make_venv; }

make_venv() {
    local pins=$root/tools/requirements.txt stamp=$venv/made-from.txt wanted
    wanted=$(echo "$root" && cat "$pins")
    [[ -x $venv/bin/python && -f $stamp && $(<"$stamp") == "$wanted" ]] && return
    say "installing the Python packages of tools/requirements.txt into $venv"
    python3 -m venv --clear "$venv" &&
        "$venv/bin/pip" install --quiet --no-compile --disable-pip-version-check --no-input -r "$pins" >&2 &&
        echo "$wanted" >"$stamp"
}

# one_architecture ARCHITECTURE: for speed, builds from here on serve only this machine's GPUs or, if it has none,
# the given architecture. With neither, or with GPUs of several kinds, they serve all.
one_architecture() {
    local capabilities gpu=$1
    capabilities=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sort -u) || true
    [[ $capabilities =~ ^([0-9]+)\.([0-9])$ ]] && gpu=${BASH_REMATCH[1]}${BASH_REMATCH[2]}
    [[ $gpu ]] || return 0
    DUET_ONE_ARCHITECTURE=$(PATH=$PATH:/usr/local/cuda/bin "${CUDACXX:-nvcc}" --list-gpu-arch 2>/dev/null |
        awk -F_ -v gpu="$gpu" '$2 + 0 <= gpu && $2 + 0 > best { best = $2 + 0 } END { print best }') || true
    export DUET_ONE_ARCHITECTURE
}

# configure FOLDER [CMAKE_OPTION...]. The generator is only a default, so a folder made by hand still works.
configure() {
    local folder=$root/$1 generator=Ninja progress is_new=
    shift
    command -v ninja >/dev/null || generator="Unix Makefiles"
    [[ -f $folder/CMakeCache.txt ]] || is_new=1
    progress=$(CMAKE_GENERATOR=${CMAKE_GENERATOR:-$generator} cmake -S "$root" -B "$folder" "$@") && return
    grep -E '^--   ' <<<"$progress" | grep -v ' Found ' >&2 || true # only there does pkg-config name what it misses
    # The cure may be another compiler or library, which CMake would not look for again.
    [[ -z $is_new ]] || rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
    return 1
}

# configure_release [CMAKE_OPTION...]: build/, with CUDA if there is an nvcc.
configure_release() { configure build -DCMAKE_BUILD_TYPE=Release -DDUET_CUDA=ON -UCMAKE_CUDA_ARCHITECTURES "$@"; }

# build FOLDER [TARGET]
build() { cmake --build "$root/$1" --parallel "$(nproc)" --target "${2:-all}" >&2; }

# Thousands of short processes spend much of their time on page faults, which a heap of huge pages spares them.
use_huge_heaps() {
    local malloc=glibc.malloc
    export GLIBC_TUNABLES=$malloc.hugetlb=1:$malloc.top_pad=$((16 << 20)):$malloc.mmap_threshold=$((32 << 20))
}

failed_steps=()

# step NAME COMMAND...: a failure is noted and the script goes on, so that one run shows every failure.
step() {
    local name=$1 start=$SECONDS
    shift
    printf '\n== %s\n' "$name"
    "$@" || failed_steps+=("$name")
    printf '== %s took %d s\n' "$name" $((SECONDS - start))
}

finish_steps() {
    ((${#failed_steps[@]} == 0)) || die "FAILED:$(printf ' [%s]' "${failed_steps[@]}")"
    say "all passed"
}
