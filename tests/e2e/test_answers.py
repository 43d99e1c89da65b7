"""Tests of `best`, `run --from`, and the ties, axis effects and common best that a summary shows."""

import json
import re
import subprocess

import pytest

# A launch takes microseconds at the size's favourite `cost`, and some 40 ms more for each step away from it:
# longer than a busy machine holds up most launches of one configuration.
KERNEL = """
kernel void spin(global uint *out, uint rounds, int cost, int spoils) {
    uint x = 1;
    for (uint i = 0; i < rounds; i++) x = x * x + i;
    out[0] = (x == 12345 && cost < 0) + spoils;
}
"""
SUITE = """
benchmark "spin" {
  source = "spin.cl",
  sizes = { favourite = { 1, 3 } },
  params = { cost = { 1, 2, 3 } },
  global_size = 1, local_size = 1,
  where = function(p) return %s end,
  args = function(p) return {
    output("out", "uint", 1), value("rounds", "uint", 20000 + 3e7 * math.abs(p.cost - p.favourite)),
    value("cost", "int", p.cost), value("spoils", "int", %s),
  } end,
}
"""
HEADER = "started_at,device,suite,benchmark,size,config,local_size,build_options,median_ns,is_tie\n"


def spin(clsweep, *words, where="true", spoils="0", code=0):
    clsweep.write("spin.cl", KERNEL)
    clsweep.write("spin.lua", SUITE % (where, spoils))
    return clsweep("run", "spin.lua", "--no-charts", "--effort", "quick", *words, code=code)


def store(clsweep, rows):
    """Each row is a device, n, a configuration, a local size, a time, and whether it ties."""
    lines = []
    for device, n, config, local, time_ns, is_tie in rows:
        options = " ".join(f"-D{name}={value}" for name, value in config.items() if name.isupper())
        cells = [
            "2026-01-01T00:00:00Z",
            device,
            "s",
            "b",
            json.dumps({"n": n}),
            json.dumps(config),
            local,
            options,
        ]
        lines.append(
            ",".join('"' + cell.replace('"', '""') + '"' for cell in cells) + f",{time_ns},{is_tie}\n"
        )
    clsweep.write("rows.csv", HEADER + "".join(lines))
    clsweep("import", "rows.csv")


@pytest.fixture
def two_devices(clsweep):
    times = {"Alpha": [100, 101, 110, 400, 500, 600], "Beta": [900, 800, 240, 300, 200, 700]}
    configs = [({"VEC": vec}, local) for vec in (1, 2, 4) for local in ("8x8", "16x4")]
    store(
        clsweep,
        [
            (device, 64, config, local, time_ns, int(time_ns == 101))
            for device, own in times.items()
            for (config, local), time_ns in zip(configs, own, strict=True)
        ],
    )
    return clsweep


def test_show_lists_ties_axis_effects_and_the_common_best(two_devices):
    lines = [" ".join(line.split()) for line in two_devices("show").stdout.splitlines()]
    assert "tied: VEC=1 local=16x4" in lines
    assert "VEC 5.00x 1: 1.00x 2: 1.10x 4: 5.00x" in lines
    assert "local_size 1.50x 8x8: 1.00x 16x4: 1.50x" in lines
    assert "s/b, best across all 2 devices: VEC=2 local=8x8" in lines
    assert "Beta n=64 240 ns 200 ns 20.0% VEC=4 local=8x8" in lines


def test_a_tie_keeps_its_loss(clsweep):
    rows = [("A", 1, 100, 0), ("A", 2, 150, 1), ("B", 1, 900, 0), ("B", 2, 100, 0)]
    store(clsweep, [(device, 64, {"VEC": vec}, "8", time_ns, tie) for device, vec, time_ns, tie in rows])
    assert "50.0% (tied)" in clsweep("show").stdout


def test_best_as_json(two_devices):
    alpha, beta = json.loads(two_devices("best").stdout)
    assert (alpha["device"], alpha["config"], alpha["local_size"]) == ("Alpha", {"VEC": 1}, "8x8")
    assert [tie["local_size"] for tie in alpha["ties"]] == ["16x4"]
    assert (beta["config"], beta["median_ns"], beta["ties"]) == ({"VEC": 4}, 200, [])
    common = json.loads(two_devices("best", "--common").stdout)
    assert [(pick["config"]["VEC"], round(pick["loss"], 6)) for pick in common] == [(2, 0.1), (2, 0.2)]


def macros(clsweep, *words):
    clsweep("best", "-o", "best.h", *words)
    done = subprocess.run(
        ["cc", "-Werror", "-undef", "-dM", "-E", "best.h"],
        cwd=clsweep.folder,
        capture_output=True,
        text=True,
        check=True,
    )
    return dict(re.findall(r"#define ([A-Za-z]\w*) (.*)", done.stdout))


def test_best_as_a_header(two_devices):
    assert macros(two_devices, "--device", "beta") == {"VEC": "4", "LOCAL_SIZE_X": "8", "LOCAL_SIZE_Y": "8"}
    both = macros(two_devices, "--prefix", "MY_")
    assert (both["MY_ALPHA_VEC"], both["MY_BETA_VEC"]) == ("1", "4")
    assert macros(two_devices, "--common")["VEC"] == "2"


def test_users_text_stays_text_in_a_header(clsweep):
    config = {"T": "float4", "OFF": False, "mode": 'a"\n#define BAD 1'}
    store(clsweep, [("x */ #define WORSE 1 /*", 1, config, "auto", 5, 0)])
    assert macros(clsweep) == {"T": "float4", "mode": '"a\\042\\012#define BAD 1"'}


def test_details_of_many_benchmarks_are_on_request(clsweep):
    rows = [
        f"2026-01-01T00:00:00Z,D,s,b{i},{{}},{{}},{local},,{local},0\n" for i in range(4) for local in (8, 16)
    ]
    clsweep.write("rows.csv", HEADER + "".join(rows))
    clsweep("import", "rows.csv")
    assert "matters" not in clsweep("show").stdout
    assert clsweep("show", "--details").stdout.count("matters") == 4


def costs(clsweep, where):
    rows = clsweep.results(where)
    return sorted((json.loads(row["size"])["favourite"], json.loads(row["config"])["cost"]) for row in rows)


def test_from_measures_the_winners_and_the_baseline_alone(clsweep):
    shown = spin(clsweep, "--label", "a:b").stdout
    [common] = clsweep.query(
        "SELECT json_extract(a.config, '$.cost') AS cost FROM results a JOIN results b"
        " ON b.size = a.size AND b.is_best GROUP BY 1 ORDER BY sum(a.median_ns / b.median_ns) LIMIT 1"
    )
    assert f"best across all 2 sizes: cost={common['cost']}" in shown
    assert "across" not in clsweep("run", "--from", "a:b:cpu", "--no-charts").stdout
    assert costs(clsweep, "run_id = 2") == [(1, 1), (3, 1), (3, 3)]
    clsweep("run", "--from", "1", "--set", "favourite=4", "--no-charts")
    assert costs(clsweep, "run_id = 3") == [(4, 1), (4, 3)]
    assert "has no device 'mali'" in clsweep("run", "--from", "1:mali", code=2).stderr
    assert "no run" in clsweep("run", "--from", "9", code=2).stderr
    assert "no winner" in clsweep("run", "stream", "--from", "1", code=2).stderr


def test_from_takes_the_flags_of_a_kernel_file(clsweep):
    clsweep.write("k.cl", "kernel void k(global int *y, int a) { y[get_global_id(0)] = a * (A > 0); }")
    flags = "--global 64 --local 32 --set A=1 --arg a=3 --no-charts --effort quick"
    clsweep("run", "k.cl", *flags.split())
    clsweep("run", "--from", "1", "--no-charts")
    first, second = ((row["size"], row["config"], row["local_size"]) for row in clsweep.results())
    assert first == second == ('{"a":3,"n":64}', '{"A":1}', "32")


# With no time to search, each size measures only its first valid configuration, and the two differ.
DIFFERENT_FIRSTS = {"where": "p.favourite == 1 or p.cost > 1"}


def test_cells_that_a_search_left_out_are_measured(clsweep):
    done = spin(clsweep, "--budget", "0.001", **DIFFERENT_FIRSTS)
    assert costs(clsweep, "median_ns > 0") == [(1, 1), (1, 2), (3, 2)]
    assert costs(clsweep, "is_best") == [(1, 1), (3, 2)]
    assert "best across all 2 sizes: cost=2" in done.stdout


def test_a_filled_cell_can_win(clsweep):
    spin(clsweep, "--budget", "0.001", "--set", "cost=3,1", where="p.favourite == 1 or p.cost == 1")
    assert costs(clsweep, "is_baseline") == [(1, 3), (3, 1)]
    assert costs(clsweep, "is_best") == [(1, 1), (3, 1)]


def test_a_filled_cell_must_agree_with_the_winner(clsweep):
    done = spin(clsweep, "--budget", "0.001", spoils="p.cost", code=1, **DIFFERENT_FIRSTS)
    disputed = costs(clsweep, "status = 'disputed'")
    assert (1, 2) in disputed
    assert not {size for size, _ in disputed} & {size for size, _ in costs(clsweep, "median_ns NOTNULL")}
    assert "The outputs differ" in done.stdout
