#!/bin/sh
# bench.sh CLSWEEP [COMMAND]: turns DEVICE, SUITE, DB, EFFORT and ON into arguments of `clsweep run`, or COMMAND.
# They come through the environment, so that no shell ever reads them as code.
set -euf
clsweep=$1
# For --on, which then builds the executables that the hosts turn out to need.
export CLSWEEP_MAKE="${MAKE:-make}"
set -- "${2:-run}" ${DEVICE:+"--device=$DEVICE"} ${DB:+"--db=$DB"} ${EFFORT:+"--effort=$EFFORT"}
IFS=' ,'
for host in ${ON:-}; do
    set -- "$@" "--on=$host"
done
if [ -f "${SUITE:-}" ]; then
    exec "$clsweep" "$@" -- "$SUITE"
fi
# shellcheck disable=SC2086 # a list of suites
exec "$clsweep" "$@" -- ${SUITE:-}
