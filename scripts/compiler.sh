#!/bin/sh
# Prints a command that compiles C23, with the option that asks for it. Fails where there is none.
#
#   compiler.sh [COMMAND...]    by default it tries cc, and then each clang-N on the path, the newest first
set -u

# GCC 13 knows the standard only as c2x. Clang has constexpr from version 19 on.
try() {
    for standard in c23 c2x; do
        if echo 'constexpr bool is_c23 = true;' | "$@" -std=$standard -S -o - -x c - >/dev/null 2>&1; then
            echo "$* -std=$standard"
            exit 0
        fi
    done
}

if [ $# -gt 0 ]; then
    try "$@"
    exit 1
fi
try cc
version=40
while [ $version -ge 19 ]; do
    ! command -v clang-$version >/dev/null || try clang-$version
    version=$((version - 1))
done
exit 1
