#!/usr/bin/env bash
# Times the commands on small and large inputs, in seconds. Usage: scripts/time-commands.sh FOLDER
# The invented databases hold whole sweeps, or winners only, which make the longest histories. They are kept in
# FOLDER for the next time.
set -eu
scripts=$(cd "$(dirname "$0")" && pwd)
clsweep=${CLSWEEP:-$scripts/../build/clsweep}
mkdir -p "${1:?name a folder with 3 GB free}" && cd "$1"
TIMEFORMAT='%2R'

# Exit code 1 is a finding, which invented results may well have.
timed() {
    local seconds
    seconds=$({ time "$@" >output 2>log; } 2>&1) || (($? == 1)) || { cat log >&2 && exit 1; }
    printf '%-26s %7s  %s\n' "$input" "$seconds" "${*/#"$clsweep"/clsweep}"
}

time_database() {
    local db=$1.db input=$1 kind
    shift
    [[ -e $db ]] || "$scripts/synthetic_db.py" "$db" --devices 4 --benchmarks 60 "$@"
    export CLSWEEP_DB=$db
    timed "$clsweep" show
    timed "$clsweep" compare 1 2
    timed "$clsweep" check
    timed "$clsweep" table
    for kind in compare scaling heatmap unroll roofline distribution history portability; do
        timed "$clsweep" plot "$kind" -o figure.pdf
    done
    timed "$clsweep" report -o report
    timed "$clsweep" export --format json
    timed "$clsweep" export --format csv
    mv output all.csv
    timed "$clsweep" import all.csv --db imported.db
    timed "$clsweep" merge "$db" --db merged.db
    if command -v sqlite3 >/dev/null; then
        timed sqlite3 -json "$db" 'SELECT * FROM results'
        timed sqlite3 -csv "$db" 'SELECT * FROM results'
        timed sqlite3 plain.db '.import --csv all.csv results'
    fi
    rm -f all.csv output {imported,merged,plain}.db
}

# One trivial kernel, so that the time is the harness's own.
time_run() {
    local input="$1 x $2 x $3"
    cat >many.lua <<LUA
local function up_to(count, step)
  local values = {}
  for i = 1, count do values[i] = i * step end
  return values
end
for i = 1, $1 do benchmark("twice" .. i) {
  code = "__kernel void twice(__global float *y, __global const float *x, int copy) {"
    .. "y[get_global_id(0)] = 2 * x[get_global_id(0)]; }",
  kernel = "twice", sizes = { n = up_to($2, 8) }, params = { copy = up_to($3, 1) }, local_size = { 8 },
  global_size = function(p) return p.n end,
  args = function(p) return { output("y", "float", p.n), input("x", "float", p.n, random()),
    value("copy", "int", p.copy) } end,
  expect = { y = function(j, v) return 2 * v.x[j] end },
} end
LUA
    timed "$clsweep" run many.lua --device cpu --effort quick --strategy exhaustive --no-charts --db run.db
    rm run.db
}

for command in --help list devices doctor; do
    input=none timed "$clsweep" "$command"
done
time_database tenth --results 100000
time_database sweeps --results 1000000
time_database only-winners --results 1000000 --only-winners
echo "benchmarks x sizes x configurations:"
for counts in "1 1 2" "1 1 2000" "1 1 20000" "1 50 2" "1 500 2" "100 1 2" "1000 1 2"; do
    # shellcheck disable=SC2086
    time_run $counts
done
