# shellcheck shell=bash
# Sourced. Runs steps one after another, whether or not they fail, and adds up their tests.
passed=0
failed=0
failed_steps=()

# tally COMMAND...: counts cmocka's lines, or the last `N passed, N failed` as pytest and this file print it.
# A command that fails with no failed test to show counts as one.
tally() {
    local log status good bad
    log=$(mktemp)
    "$@" 2>&1 | tee "$log"
    status=${PIPESTATUS[0]}
    read -r good bad < <(awk '
        /^\[ +OK \]/ { good++ }
        /^\[ +FAILED +\] [0-9]+ test/ || /^ *[0-9]+ FAILED TEST/ { for (i = 1; i <= NF; i++) if ($i + 0) bad = $i }
        /^[0-9]+ (passed|failed|error)/ {
            good = bad = 0
            for (i = 2; i <= NF; i++) if ($i ~ /^passed/) good += $(i - 1); else if ($i ~ /^(failed|error)/) bad += $(i - 1)
        }
        END { print good + 0, bad + 0 }' "$log")
    rm -f "$log"
    if ((status != 0)); then
        failed_steps+=("$*")
        ((bad > 0)) || bad=1
    fi
    passed=$((passed + good))
    failed=$((failed + bad))
}

tally_finish() {
    ((${#failed_steps[@]} == 0)) || printf 'FAILED: %s\n' "${failed_steps[@]}"
    echo "$passed passed, $failed failed"
    ((failed == 0))
}
