#!/usr/bin/env bash
# Runs `clsweep run` as a Slurm job array of shards, then a job that gathers them into FOLDER/results.db.
#
#   slurm.sh submit FOLDER SHARDS [SBATCH_OPTION...] -- [RUN_ARGUMENT...]
#   slurm.sh status FOLDER
#   slurm.sh again FOLDER [SHARD...] [SBATCH_OPTION...]    by default, every shard that has not finished
#
# FOLDER and the current folder must be on a file system that the nodes share. CLSWEEP names the executable.
set -euo pipefail

say() { printf 'clsweep: %s\n' "$*" >&2; }
fail() { say "${@:2}" && exit "$1"; }
usage() { sed -n '2,8s/^# \?//p' "$0" >&2 && exit "$1"; }

# Sets count, start, label, sbatch_options and arguments. They were written quoted, so they stay text.
declare count start label sbatch_options arguments
read_plan() {
    [[ -f $folder/plan.sh ]] || fail 2 "$folder holds no split run; '$0 submit' makes one"
    # shellcheck source=/dev/null
    source "$folder/plan.sh"
}

find_executable() {
    local built
    built=$(dirname "$0")/../build/clsweep
    [[ -n ${CLSWEEP:-} || ! -x $built ]] || CLSWEEP=$built
    command -v "${CLSWEEP:-clsweep}" || fail 3 "there is no ${CLSWEEP:-clsweep}; run make, or name it in CLSWEEP"
}

read_arguments() {
    label='' sbatch_options=() arguments=()
    while (($#)) && [[ $1 != -- ]]; do
        [[ $1 == -* || ${#sbatch_options[@]} -gt 0 ]] ||
            fail 2 "put -- before '$1' and the other arguments of 'clsweep run'"
        sbatch_options+=("$1") && shift
    done
    while (($# > 1)); do
        shift
        case $1 in
        --db | --db=* | --shard | --shard=* | --on | --on=* | --resume) fail 2 "${1%%=*} has no place in a Slurm run" ;;
        --label=*) label=${1#*=} ;;
        --label) label=${2?--label needs a value} && shift ;;
        *) arguments+=("$1") ;;
        esac
    done
}

unfinished() {
    for ((shard = 1; shard <= count; shard++)); do
        [[ -f $folder/shard-$shard.done ]] || echo "$shard"
    done
}

queued() {
    [[ ! -s $folder/jobs ]] ||
        squeue --noheader --format='%i %j %T' --jobs="$(paste -sd, "$folder/jobs")" 2>/dev/null || true
}

# Slurm expands % in the name of a log, and has no spelling for some names, so the jobs redirect themselves.
send() {
    local job
    job=$(sbatch --job-name="clsweep-$1" "${sbatch_options[@]}" --parsable --output=/dev/null "${@:2}" \
        "$folder/slurm.sh" "$1" "$folder") || fail 3 "sbatch refused the job; '$0 again' tries once more"
    echo "${job%%;*}" | tee -a "$folder/jobs"
}

# afterany, since after a failed shard an afterok job would wait for ever.
send_all() {
    local array='' gather
    rm -f "$folder/jobs" "$folder/gather.code"
    [[ -z $1 ]] || array=$(send shard --array="$1")
    gather=$(send gather ${array:+"--dependency=afterany:$array"})
    echo "${array:+shards $1: job $array; }gather: job $gather. Its summary will be $folder/gather.log"
}

submit() {
    [[ ${1:-} =~ ^[1-9][0-9]{0,3}$ ]] || fail 2 "the number of shards is from 1 to 9999, not '${1:-}'"
    [[ ! -d $folder || -z $(ls -A "$folder") ]] || fail 2 "$folder is not empty; a split run needs its own folder"
    count=$1 start=$PWD
    read_arguments "${@:2}"
    local executable
    executable=$(find_executable)
    "$executable" run "${arguments[@]}" --help >/dev/null # a misspelt option shows now, not in every shard
    command -v sbatch >/dev/null || fail 3 "there is no sbatch here"
    mkdir -p "$folder"
    cp "$executable" "$folder/clsweep" # a later build must not change a run that is queued
    cp "$0" "$folder/slurm.sh"
    echo "count=$count start=${start@Q} label=${label@Q}" \
        "sbatch_options=(${sbatch_options[*]@Q}) arguments=(${arguments[*]@Q})" >"$folder/plan.sh"
    send_all "1-$count"
}

again() {
    read_plan
    [[ -z $(queued) ]] || fail 2 "jobs of this run are still queued or running; see '$0 status'"
    local shards=()
    while [[ ${1:--} != -* ]]; do
        [[ $1 =~ ^[1-9][0-9]{0,3}$ && $1 -le $count ]] || fail 2 "the shards are 1 to $count, not '$1'"
        shards+=("$1") && shift
    done
    ((${#shards[@]})) || mapfile -t shards < <(unfinished)
    sbatch_options+=("$@")
    for shard in "${shards[@]}"; do
        rm -f "$folder/shard-$shard.done"
    done
    send_all "$(IFS=, && echo "${shards[*]}")"
}

status() {
    read_plan
    local waiting lacking
    waiting=$(queued) lacking=$(unfinished)
    echo "$((count - $(wc -w <<<"$lacking"))) of $count shards have finished"
    [[ -z $waiting ]] || { echo "$waiting" && return; }
    for shard in $lacking; do
        echo "shard $shard failed: $(tail -n 1 "$folder/shard-$shard.log" 2>/dev/null || echo it never started)"
    done
    [[ -z $lacking && -f $folder/gather.code ]] ||
        fail 1 "no winner is named yet; '$0 again $folder' sends what is missing"
    cat "$folder/gather.log"
    exit "$(<"$folder/gather.code")"
}

# SQLite is unsafe on network file systems, so a job opens databases only on its node's own disk.
enter_job() {
    exec >"$folder/$1.log" 2>&1
    read_plan
    cd "$start"
    scratch=$(mktemp -d "${SLURM_TMPDIR:-${TMPDIR:-/tmp}}/clsweep.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
}

# Sets `code`. Slurm's SIGTERM may reach only this shell, or clsweep too, which a second one would cut short.
run_clsweep() {
    "$folder/clsweep" "$@" &
    local child=$!
    trap 'for _ in {1..100}; do kill -0 "$child" 2>/dev/null && sleep 0.1; done; kill "$child" 2>/dev/null || true' TERM
    code=0
    wait "$child" || code=$?
    while kill -0 "$child" 2>/dev/null; do wait "$child" || true; done
}

# A merge into a new file gives one that needs no log beside it, however the run ended.
publish() {
    [[ -f $scratch/work.db ]] || return 0
    "$folder/clsweep" merge --db="$scratch/whole.db" "$scratch/work.db" >/dev/null
    cp "$scratch/whole.db" "$folder/$1.part" && mv "$folder/$1.part" "$folder/$1"
}

# Findings, such as a wrong answer, are results: only a shard that did not finish has failed.
shard_job() {
    local name=shard-$SLURM_ARRAY_TASK_ID
    enter_job "$name"
    local resume=()
    [[ ! -f $folder/$name.db ]] || { cp "$folder/$name.db" "$scratch/work.db" && resume=(--resume); }
    run_clsweep run --shard="$SLURM_ARRAY_TASK_ID/$count" --db="$scratch/work.db" --label="${label:+$label.}shards" \
        --no-charts "${resume[@]}" "${arguments[@]}"
    publish "$name.db"
    ((code <= 1)) || exit "$code"
    touch "$folder/$name.done"
}

gather_job() {
    enter_job gather
    shopt -s nullglob
    local shards=("$folder"/shard-*.db) lacking
    lacking=$(unfinished | paste -sd ' ')
    [[ -z $lacking ]] ||
        say "shards that failed: $lacking. See their logs; '$folder/slurm.sh again $folder' sends them again."
    ((${#shards[@]})) || exit 1
    cp "${shards[@]}" "$scratch"
    run_clsweep gather --db="$scratch/work.db" --label="$label" --no-charts "$scratch"/shard-*.db
    publish results.db
    say "the results are in $folder/results.db"
    echo "$code" >"$folder/gather.code"
    exit "$code"
}

[[ ${1:-} != --help && ${1:-} != -h ]] || usage 0
[[ -n ${2:-} ]] || usage 2
[[ $2 == /* ]] && folder=$2 || folder=$PWD/$2
case $1 in
submit | again | status) "$1" "${@:3}" ;;
shard | gather) "$1_job" ;;
*) usage 2 ;;
esac
