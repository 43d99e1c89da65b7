#!/usr/bin/env bash
# Times each kind of figure, and the report, on two invented databases of a million results: one of whole sweeps,
# and one of winners only, which has the longest histories. Usage: scripts/time-figures.sh FOLDER
set -eu
folder=${1:?name a folder for the databases, which are kept for the next time}
scripts=$(dirname "$0")
clsweep=${CLSWEEP:-$scripts/../build/clsweep}
TIMEFORMAT='%2R s'

for shape in sweeps only-winners; do
    db=$folder/$shape.db
    options=(--devices 4 --benchmarks 60 --results 1000000)
    [[ $shape == sweeps ]] || options+=(--only-winners)
    [[ -e $db ]] || "$scripts/synthetic_db.py" "$db" "${options[@]}"
    for kind in compare scaling heatmap unroll roofline distribution history portability; do
        printf '%-13s %-13s ' "$shape" "$kind"
        { time "$clsweep" plot "$kind" --db "$db" -o "$folder/figure.pdf" 2>"$folder/log"; } 2>&1
    done
    printf '%-13s %-13s ' "$shape" report
    { time "$clsweep" report --db "$db" -o "$folder/report" 2>"$folder/log"; } 2>&1
done
