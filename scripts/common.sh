# shellcheck shell=bash
# Shared by the scripts, which run from the top of the repository.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/clconform

heading() { printf '\n== %s\n' "$*"; }

# The numeric areas compile thousands of kernels, so most checks take only a sample of them.
# shellcheck disable=SC2034 # The scripts use these.
numeric_areas=(conversions integer_ops math) numeric_sample=(
    'conversions.convert/float/uchar' 'conversions.half_round_trip' 'integer_ops.builtin/clz' 'integer_ops.select/float'
    'math.builtin/fabs' 'math.pointer_output/modf*/float' 'math.geometric/dot3')
other_areas() { find test_conformance -mindepth 2 -maxdepth 2 -name CMakeLists.txt | cut -d / -f 2 | grep -vxF "$(printf '%s\n' "${numeric_areas[@]}")" | sort; }

is_available() {
    case $1 in
    *.h | *.hpp) echo "#include <$1>" | c++ -std=c++20 -E -x c++ - >/dev/null 2>&1 ;;
    lib*) [[ $(c++ -print-file-name="$1" 2>/dev/null) == /* ]] ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

# Installs what is missing from these lists of Debian packages. Without apt, it names what is missing.
install_packages() {
    local package probe missing=()
    while read -r package probe; do
        if command -v apt-get >/dev/null; then
            [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
        elif [[ -n $probe ]] && ! is_available "$probe"; then
            missing+=("$probe (Debian's $package)")
        fi
    done < <(grep -hvE '^\s*(#|$)' "$@")
    ((${#missing[@]})) || return 0

    if ! command -v apt-get >/dev/null; then
        printf '%s\n' "Install these with your package manager, and try again:" "${missing[@]/#/  }" >&2
        return 1
    fi
    local as_root=(env)
    ((EUID == 0)) || as_root=(sudo)
    if ! command -v "${as_root[0]}" >/dev/null; then
        echo "Run this as root, and try again: apt-get install ${missing[*]}" >&2
        return 1
    fi
    heading "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq || true # One unreachable source does not matter if the packages can be had.
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# build FOLDER [CMAKE_OPTION...]
build() {
    heading "Building in $1/"
    cmake -B "$@" -DCMAKE_RULE_MESSAGES=OFF
    cmake --build "$1" --parallel "$(nproc)"
}

conda_tool() { command -v micromamba || command -v mamba || command -v conda; }

# Prints the folder of a conda-forge package, such as pocl-cpu=7.1, and installs it there first if need be.
conda_package() {
    local prefix=$cache/${1//=/-} tool
    if [[ ! -e $prefix/.complete ]]; then
        tool=$(conda_tool) || { echo "$1 comes from conda-forge: put micromamba, mamba or conda on PATH" >&2 && return 1; }
        echo "Installing $1 from conda-forge into $prefix" >&2
        rm -rf "$prefix"
        "$tool" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$1" >&2 || return 1
        touch "$prefix/.complete"
    fi
    echo "$prefix"
}
