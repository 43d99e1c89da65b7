#!/bin/sh
# Installs what is missing of the Debian or Ubuntu packages in scripts/packages/GROUP*.txt.
#
#   install-packages.sh GROUP... [--optional GROUP...]
#
# Root installs directly, and a user at a terminal through sudo. Anyone else is shown the command, with exit
# status 3 unless only optional groups lack something. NO_INSTALL=1 turns all of this off.
set -eu
lists=$(dirname "$0")/packages

say() { printf 'clsweep: %s\n' "$*" >&2; }

# Prints the names that installed packages have or provide, on one line.
installed() {
    dpkg-query -W -f '${db:Status-Status} ${Package}, ${Provides}\n' |
        sed -n 's/([^)]*)//g; s/,/ /g; s/^installed //p' | tr '\n' ' '
}

missing_in() {
    awk -v installed="$(installed)" '
        BEGIN { for (i = split(installed, names); i > 0; i--) have[names[i]] = 1 }
        { sub(/#.*/, ""); gsub(/[|\r]/, " "); for (i = 1; i <= NF; i++) if ($i in have) next }
        NF { print $1 }' "$lists/$1"*.txt
}

# A package that this release lacks must not keep the others from being installed.
offered() {
    for package; do
        if LC_ALL=C apt-cache policy "$package" | grep -q 'Candidate: [0-9]'; then
            echo "$package"
        else
            say "apt offers no $package here; going on without it"
        fi
    done
}

# GCC, unless this release's is older than 13; then its newest clang.
compiler() {
    if LC_ALL=C apt-cache policy gcc | grep -qE 'Candidate: ([0-9]+:)?([0-9]|1[0-2])\.'; then
        apt-cache pkgnames clang- | grep -E '^clang-(19|[2-9][0-9])$' | sort | tail -n 1
    else
        echo gcc
    fi
}

# The compiler is chosen again after the update, since apt may have had no lists before.
install() {
    say "installing${sudo:+ through sudo}: $* (NO_INSTALL=1 turns this off)"
    $sudo apt-get -qq update || say "apt-get update failed; trying with the lists at hand"
    # shellcheck disable=SC2046 # package names hold no blanks
    $sudo ${guard:+"$guard"} env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 \
        install --no-install-recommends --no-remove $(offered "$@" ${lacks_compiler:+$(compiler)}) >&2
}

[ "${NO_INSTALL:-0}" = 0 ] || exit 0
if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    say "this system has no apt, so nothing is installed; docs/install.md lists what clsweep needs"
    exit 0
fi

missing='' optional='' lacks_compiler='' status=0
for group; do
    if [ "$group" = --optional ]; then
        optional=yes
        continue
    fi
    [ -f "$lists/$group.txt" ] || { say "no package group '$group' in $lists"; exit 2; }
    lacking=$(missing_in "$group")
    if [ "$group" = build ] && [ -z "${CC:-}" ] && ! "$(dirname "$0")/compiler.sh" >/dev/null; then
        lacks_compiler=yes lacking="$lacking$(compiler | sed 's/^/ /')"
    fi
    [ -z "$lacking" ] || [ -n "$optional" ] || status=3
    missing="$missing $lacking"
done
# shellcheck disable=SC2046,SC2086 # package names hold no blanks
set -- $(printf '%s\n' $missing | sort -u)
[ $# -gt 0 ] || exit 0

# The daemons that tests start for themselves must not start with the system.
guard=''
for package; do
    ! grep -q "^$package # service:" "$lists"/*.txt || guard=$(dirname "$0")/without-services.sh
done

if [ "$(id -u)" = 0 ]; then
    sudo=''
elif [ -t 0 ] && command -v sudo >/dev/null; then
    sudo=sudo
else
    say "some packages are missing. Install them with this command, or go without them with NO_INSTALL=1:"
    echo "    sudo sh -c 'apt-get update && ${guard:+$guard }apt-get install --no-install-recommends $*'" >&2
    exit "$status"
fi
install "$@" && exit 0
say "could not install: $*. NO_INSTALL=1 goes on without them."
exit "$status"
