"""`clsweep run stream peak` beside clpeak and BabelStream."""

import csv
import re
import statistics

import opencl
from trial import Failed, Trial, find_program

STREAMS = ("copy", "scale", "add", "triad", "dot", "read", "write")
BABELSTREAM_WORKS = {"Copy": "copy", "Mul": "scale", "Add": "add", "Triad": "triad", "Dot": "dot"}
CLPEAK_WORKS = {
    "single_precision_compute": "fp32",
    "double_precision_compute": "fp64",
    "half_precision_compute": "fp16",
    "integer_compute": "int32",
    "global_memory_bandwidth": "read",
}


def size_of(trial: Trial, work: str) -> int:
    if not trial.saved["sizes"].get(work):
        raise Failed(f"clsweep has no result for {work} yet, and the peer is to run at the same size")
    return int(trial.saved["sizes"][work])


def stream_and_peak(trial: Trial) -> None:
    if trial.tiny:
        rows = trial.clsweep("stream/triad", "stream/dot", "peak/int32", "--set=n=65536")[0]
    else:
        rows, seconds = trial.clsweep("stream", "peak")
        trial.record("whole run (s)", "clsweep", seconds)
    for work in STREAMS:
        trial.record_winner(rows, work, "gb_per_s")
    for row in rows:
        if row["suite"] == "peak" and row["is_best"]:
            trial.record_winner(rows, row["benchmark"], "gflop_per_s" if row["gflop_per_s"] else "gop_per_s")


def clpeak(trial: Trial) -> None:
    device, table = trial.device, trial.folder / "clpeak.csv"
    chosen = ["--opencl", "--cl-platform", device.platform_index, "--cl-device", device.device_index]
    brief = ["--max-time", 5, "--single-precision-compute"] if trial.tiny else []
    program = find_program("clpeak", "CLPEAK")
    seconds = trial.run(program, *chosen, *brief, "--use-event-timer", "--csv-file", table).seconds
    rows = [row for row in csv.DictReader(table.read_text().splitlines()) if row["status"] == "ok"]
    trial.expect_device("clpeak", rows[0]["device"] if rows else "nothing")
    trial.record("whole run (s)", "clpeak", seconds)
    for test, work in CLPEAK_WORKS.items():
        trial.record(
            work, "clpeak", max((float(r["value"]) for r in rows if r["test"] == test), default=None)
        )


def babelstream(trial: Trial) -> None:
    """Its figure is the best of its repeats, on the host's clock."""
    index = [device.indices for device in opencl.devices()].index(trial.device.indices)
    repeats = 100 if trial.device.kind == "gpu" else 10
    options = ["--device", index, "--float", "--arraysize", size_of(trial, "triad"), "--numtimes", repeats]
    # Its float dot product misses its own tolerance, which some versions report as exit status 1.
    text = trial.run(find_program("ocl-stream", "BABELSTREAM"), *options, "--csv", codes=(0, 1)).text
    trial.expect_device("BabelStream", "".join(re.findall("Using OpenCL device (.*)", text)))
    for row in csv.DictReader(text[text.find("function,") :].splitlines()):
        if row.get("function") in BABELSTREAM_WORKS:
            work = BABELSTREAM_WORKS[row["function"]]
            trial.record(work, "BabelStream", float(row["max_mbytes_per_sec"]) / 1e3)


def repeat(trial: Trial) -> None:
    """The range of the winner's time over five whole searches, as a share of their median."""
    times_ns = []
    for _ in range(5):
        rows = trial.clsweep("stream/triad", f"--set=n={size_of(trial, 'triad')}")[0]
        times_ns += [row["median_ns"] for row in rows if row["is_best"]]
    spread = (max(times_ns) - min(times_ns)) / statistics.median(times_ns)
    trial.record("five runs (%)", "clsweep", 100 * spread)
