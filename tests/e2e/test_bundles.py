"""On PoCL, a search of many programs builds them in bundles. That must not change any result."""

import os

import pytest
from layer import logged, use_layer

from kernels import run_code

PROGRAMS = 32
FIELDS = f"""
  tune = function() local all = {{}} for i = 1, {PROGRAMS // 2} do all[i] = i end
    return {{ N = all, PLUS = {{ false, true }} }} end,
  options = "-D COMMON=100", global_size = 64, local_size = {{ 8 }},
  args = function(p)
    return {{ output("y", "int", 64), value("own", "int", 3 * p.N + (p.PLUS and 101 or 100)) }} end,
  expect = {{ y = 7 }},
"""
# It writes 7 only where it sees its own defines, and none of another member's names or macros.
KERNEL = """\
#ifndef GUARD
#define GUARD
enum Step { ONCE = N, TWICE };
typedef struct Box { int padding[N]; } __attribute__((packed)) Box;
__constant int table[] = {N, -1}, other = COMMON;
#endif
#ifdef PLUS
#define EXTRA 1
#elif !defined(EXTRA)
#define EXTRA 0
#endif
int helper(void) { return TWICE - 1 + table[0] + sizeof(Box) / 4 + other + EXTRA; }
__kernel void k(__global int *y, int own) {
    y[get_global_id(0)] = 7 + helper() - own;
    /* more */
}
"""


@pytest.fixture(autouse=True)
def two_cores():
    """With many workers, 32 programs are too few to bundle."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    yield
    os.sched_setaffinity(0, cores)


def sweep(clsweep, source, *words, code=0):
    """Returns the rows, and the name of each build of the kernel that PoCL compiled."""
    clsweep.env["POCL_CACHE_DIR"] = str(clsweep.folder / "pocl")
    rows = run_code(clsweep, source, FIELDS, *words, code=code)[1]
    assert len(rows) == PROGRAMS
    return rows, [path.stem for path in clsweep.folder.glob("pocl/**/k*.so")]


def test_members_keep_their_own_names_and_leaders_are_built_alone(clsweep):
    rows, builds = sweep(clsweep, KERNEL)
    assert {row["status"] for row in rows} == {"ok"}
    assert sum(name.startswith("k_clsweep_") for name in builds) == PROGRAMS
    assert 0 < builds.count("k") < PROGRAMS


@pytest.mark.parametrize(
    ("fault", "status"),
    [("y[3] = 0;", "wrong"), ("y[(size_t)own << 36] = 1;", "crashed"), ("no_such_name();", "build_error")],
)
def test_a_bad_member_costs_its_own_row(clsweep, fault, status):
    source = KERNEL.replace("/* more */", f"\n#if N == 5 && defined(PLUS)\n{fault}\n#endif")
    rows, _ = sweep(clsweep, source, code=1)
    (bad,) = (row for row in rows if row["status"] != "ok")
    assert (bad["N"], bad["PLUS"], bad["status"]) == (5, True, status)
    assert "_clsweep_" not in bad["message"]
    assert status != "build_error" or "k.cl:17" in bad["message"]


def test_a_crash_that_only_the_bundle_has_costs_no_row(clsweep):
    use_layer(clsweep, fault="kernel=k_clsweep_3_:1+:crash")
    rows, _ = sweep(clsweep, KERNEL)
    assert logged(clsweep, "fault")
    assert {row["status"] for row in rows} == {"ok"}


def test_a_kernel_that_a_macro_names_is_built_alone(clsweep):
    source = "#define HEAD(name) __kernel void name\n" + KERNEL.replace("__kernel void k", "HEAD(k)")
    rows, builds = sweep(clsweep, source)
    assert {row["status"] for row in rows} == {"ok"}
    assert builds == ["k"] * PROGRAMS


def test_a_message_spells_names_as_the_source_does(clsweep):
    rows, _ = sweep(clsweep, KERNEL.replace("int own)", "__global Box *table, int own)"), code=1)
    assert {row["message"] for row in rows} == {
        "kernel 'k' takes 3 arguments (y, table, own), but the suite gives 2"
    }
