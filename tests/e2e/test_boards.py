"""A Mali's limits and quirks, which the layer simulates on PoCL. tests/extra runs every suite that way."""

import json
import os
from threading import Thread

import pytest
from layer import COOL_BOARD, GPU_BRAKE, GPU_CLOCK, logged, use_layer, use_system

SUITE = """benchmark "walk" {
  code = [[__kernel void walk(__global uint *y, uint steps) {
             uint word = get_global_id(0);
             for (uint i = 0; i < steps; i++) word = word * 5 ^ word >> 7;
             y[get_global_id(0)] = word; }]],
  sizes = { n = { 4096 }, steps = { 1 } },
  local_size = { 32 },
  global_size = function(p) return p.n end,
  args = function(p) return { output("y", "uint", p.n), value("steps", "uint", p.steps) } end,
  expect = { y = function(i, v, p)
    if p.steps > 1 and i %% 1021 > 0 then return nil end
    for _ = 1, p.steps do i = (i * 5 ~ i >> 7) & 0xFFFFFFFF end
    return i
  end },
  %s
}"""


def run(clsweep, *sets, fields="", device="0:0", code=0, **env):
    words = [word for text in sets for word in ("--set", text)]
    suite = clsweep.write("walk.lua", SUITE % fields)
    options = ["--effort", "quick", "--no-charts", "--device", device]
    clsweep("run", suite, *options, *words, code=code, env=env)
    rows = clsweep.results("run_id = (SELECT max(run_id) FROM results)")
    return [row | {"metrics": json.loads(row["metrics"] or "{}")} for row in rows]


def test_a_t628_is_two_devices_on_opencl_1_1(clsweep):
    use_layer(clsweep, board="t628", kernel_limit=64, chatter=1)
    devices = json.loads(clsweep("devices", "--json").stdout)
    assert [(device["compute_units"], device["version"]) for device in devices] == [(4, 110), (2, 110)]
    rows = run(clsweep, "local_size=64,128,512", device="all")
    assert len({row["device_id"] for row in rows if row["status"] == "ok"}) == 2
    assert {row["device"] for row in rows} == {"Mali-T628 (simulated)"}
    past = [row for row in rows if row["local_size"] != "64"]
    assert [row["status"] for row in past] == ["skipped"] * 4
    assert all("past the limit of 64" in row["message"] for row in past if row["local_size"] == "128")


def test_minus_5_within_the_limits_lists_the_causes(clsweep):
    use_layer(clsweep, fault="kernel=walk:1+:-5")
    [row] = run(clsweep, code=1)
    assert row["status"] == "launch_error"
    assert "(-5). Likely causes: too many registers" in row["message"]


def test_a_late_failure_among_the_samples_leaves_no_time(clsweep):
    use_layer(clsweep, fault="kernel=walk:6+:late")
    [row] = run(clsweep, code=1)
    assert (row["status"], row["median_ns"]) == ("launch_error", None)
    assert "accepted and then failed" in row["message"]


def test_a_slow_device_stays_under_its_watchdog(clsweep):
    use_layer(clsweep, board="g52", slowdown=10)
    [row] = run(clsweep, "steps=20000", fields="slice = true,")
    assert (row["status"], row["checked"]) == ("unchecked", "partial")
    assert row["metrics"]["slices"] > 1
    assert not logged(clsweep, "watchdog")


def test_memory_that_the_system_needs_is_left_to_it(clsweep):
    use_layer(clsweep, board="g52")
    [row] = run(clsweep, f"n={200 << 20}", code=1)
    assert row["status"] == "skipped"
    assert f"at most {512 << 20} " in row["message"]
    assert not logged(clsweep, "out-of-memory")


def test_the_hosts_copy_of_an_input_counts_as_the_boards_memory(clsweep):
    use_layer(clsweep, board="g52")
    inputs = 'args = function() return { output("y", "uint", 1), input("x", "uchar", 300 << 20, 7) } end,'
    [row] = run(clsweep, fields=inputs, code=1)
    assert row["status"] == "skipped"
    assert f"need {(600 << 20) + 8} bytes" in row["message"]


def test_a_coarse_timer_is_timed_in_batches(clsweep):
    use_layer(clsweep, tick_ns=100_000)
    [row] = run(clsweep, "steps=20")
    assert (row["status"], row["checked"]) == ("unchecked", "partial")
    sets = clsweep.query("SELECT batch, times_ns FROM samples")
    assert min(round(one["batch"] * min(json.loads(one["times_ns"]))) for one in sets) >= 16 * 100_000


@pytest.mark.parametrize("timer", [{"timer": "backwards"}, {"timer_scale": 42}])
def test_a_wrong_timer_gives_no_time(clsweep, timer):
    use_layer(clsweep, **timer)
    [row] = run(clsweep, code=3)
    assert (row["status"], row["median_ns"]) == ("bad_timer", None)


def test_a_device_that_stays_throttled_is_marked(clsweep):
    use_layer(clsweep, board="g52")
    use_system(clsweep, COOL_BOARD | {GPU_BRAKE: 2, f"{GPU_CLOCK}/cur_freq": 300_000_000})
    [row] = run(clsweep, CLSWEEP_COOLING_TIMEOUT="0.2")
    assert row["metrics"] == {"clock_mhz": 300, "temperature_c": 51.5, "throttled": True}
    assert "(throttled)" in clsweep("show").stdout
    assert "1 of its 1 configurations were timed while the device was throttled" in clsweep("doctor").stdout


def feed(path, values):
    """Each reader of `path` gets the next value, and all later ones the last."""

    def put_next(value=None):
        spare = path.with_name("next")
        os.mkfifo(spare) if value is None else spare.write_text(str(value))
        spare.replace(path)

    def serve():
        while len(values) > 1:
            with path.open("w") as pipe:
                put_next(values[1] if len(values) == 2 else None)
                pipe.write(str(values.pop(0)))

    put_next()
    Thread(target=serve, daemon=True).start()


@pytest.mark.parametrize(("file", "cool", "hot"), [(GPU_BRAKE, 0, 1), (f"{GPU_CLOCK}/cur_freq", 6e8, 3e8)])
def test_throttled_samples_are_taken_again_after_cooling(clsweep, file, cool, hot):
    use_layer(clsweep, board="g52")
    readings = [cool, cool, cool, hot, hot, hot, cool]  # the fourth follows the first confirming samples
    feed(use_system(clsweep, COOL_BOARD) / file, readings)
    [row] = run(clsweep)
    assert readings == [cool]
    assert row["metrics"] == {"clock_mhz": 600, "temperature_c": 51.5}


def test_without_sensors_nothing_is_recorded(clsweep):
    use_system(clsweep, {})
    assert run(clsweep)[0]["metrics"] == {}


def test_a_local_size_past_the_limit_of_one_dimension_is_skipped(clsweep):
    use_layer(clsweep, fault="kernel=walk:1+:-55")
    [row] = run(clsweep, code=1)
    assert row["status"] == "skipped" and "the local size 32 is past the device's limit" in row["message"]


def test_memory_that_runs_out_at_a_launch_is_named(clsweep):
    """A driver may allocate a buffer only at its first use."""
    use_layer(clsweep, fault="kernel=walk:1+:-4")
    [row] = run(clsweep, code=1)
    assert "does another program hold the memory?" in row["message"]


def test_the_least_recently_used_programs_go_and_no_other_file(clsweep):
    use_layer(clsweep, board="g52")
    run(clsweep)
    used = set((clsweep.folder / "cache").iterdir())
    names = [f"{0:016x}.program.7.part", f"{1:016x}.program", f"{2:016x}.program", "my.program", "notes"]
    others = [clsweep.write(f"cache/{name}", "") for name in names]
    for second, path in enumerate([*used, *others]):
        if path in others:
            os.truncate(path, 300 << 20)
        os.utime(path, (second, second))
    (clsweep.folder / "layer.log").unlink()
    run(clsweep)
    assert len(logged(clsweep, "clCreateProgramWithBinary")) == len(used) == 2
    assert set((clsweep.folder / "cache").iterdir()) == used | set(others[2:])
