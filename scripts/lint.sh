#!/usr/bin/env bash
# The last step of `make lint`: runs each linter on the files named that are in its language, by default on all.
# TOOLS is the folder of ruff and mypy, and C_FLAGS what the compiler is given. REWRITE=1 formats instead.
set -u
(($# > 0)) || set -- .ci harness kernels suites scripts tests docs examples
mapfile -t files < <(find "$@" -type f 2>/dev/null | sort)
((${#files[@]} > 0)) || { echo "no such files: $*" >&2; exit 2; }
read -ra c_flags <<<"${C_FLAGS:?}"
status=0

# lint PATTERN COMMAND...: gives COMMAND the files that match.
lint() {
    local pattern=$1
    shift
    printf '%s\n' "${files[@]}" | grep -E "$pattern" | xargs -r -d '\n' "$@" || status=1
}

# Files in a `broken` folder are wrong on purpose.
mapfile -t files < <(printf '%s\n' "${files[@]}" | grep -v /broken/)
if [[ ${REWRITE:-} ]]; then
    lint '\.(c|h|cl)$' clang-format-22 -i
    lint '\.py$' "$TOOLS/ruff" check --quiet --fix-only
    lint '\.py$' "$TOOLS/ruff" format --quiet
    exit "$status"
fi
lint '\.(c|h|cl)$' clang-format-22 --dry-run --Werror
lint '\.(ba)?sh$|^\.ci/run$' shellcheck --external-sources
lint '\.lua$' luacheck --quiet --formatter plain
lint '\.py$' "$TOOLS/ruff" check --quiet
lint '\.py$' "$TOOLS/ruff" format --quiet --check
lint '^(scripts|harness)/.*\.py$' -n 1 "$TOOLS/mypy" --python-executable "$PYTHON" --no-error-summary
"$PYTHON" scripts/layers.py || status=1
lint '\.c$' -P "$JOBS" -I {} clang-tidy-22 --quiet {} -- "${c_flags[@]}" 2> >(grep -v ' generated\.$' >&2)
exit "$status"
