#!/bin/sh
# cross-libraries.sh DEBIAN_ARCHITECTURE FOLDER: fills FOLDER with the headers and static libraries that
# clsweep needs, less the C library's. They are Debian 12's: later ones call functions that glibc 2.28 lacks.
set -eu
architecture=$1 folder=$2
[ "$(id -u)" = 0 ] && mode=root || mode=chrootless
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
echo "clsweep: fetching Debian 12's $architecture libraries into $folder" >&2
mmdebstrap --quiet --mode="$mode" --variant=extract --architectures="$architecture" \
    --include=opencl-c-headers,libsqlite3-dev,liblua5.4-dev,libxxhash-dev,libcsv-dev,libjson-c-dev,libutf8proc-dev \
    bookworm "$root"
mkdir -p "$folder"
cp -RL "$root"/usr/include/CL "$root"/usr/include/sqlite3*.h "$root"/usr/include/xxh*.h "$root"/usr/include/csv.h \
    "$root"/usr/include/json-c "$root"/usr/include/utf8proc.h \
    "$root"/usr/include/lua5.4/*.h "$root"/usr/include/*/lua5.4-deb-multiarch.h "$folder"
for library in lua5.4 sqlite3 xxhash csv json-c utf8proc; do
    cp "$root"/usr/lib/*/"lib$library.a" "$folder"
done
