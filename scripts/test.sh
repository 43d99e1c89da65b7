#!/usr/bin/env bash
# The last step of `make test`: runs the cmocka programs named, then the end-to-end tests.
# TEST_JOBS test files run at once; PYTEST_ADDOPTS reaches pytest.
set -u
# shellcheck source=scripts/tally.sh
source "$(dirname "$0")/tally.sh"

for program; do
    tally "$program"
done
parallel=()
if "$PYTHON" -c 'import xdist' 2>/dev/null; then
    parallel=(--numprocesses "${TEST_JOBS:-2}" --dist loadfile)
fi
tally "$PYTHON" -m pytest -q "${parallel[@]}" tests/e2e
tally_finish
