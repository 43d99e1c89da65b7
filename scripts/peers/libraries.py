"""clsweep's linear algebra and reductions beside CLBlast, shipped and tuned, and PyTorch."""

import json
import os
import re
import subprocess
from pathlib import Path

import works
from trial import Failed, Trial, find_program

SUITES = {"sgemm": "linalg", "gemv": "linalg", "transpose": "linalg", "sum": "reduce", "scan": "reduce"}
SIDES = {"sgemm": ["m", "n", "k"], "gemv": ["m", "n"], "transpose": ["width", "height"]}
SIZES = {
    "tiny": {"sgemm": 128, "gemv": 256, "transpose": 256, "sum": 1 << 16, "scan": 1 << 16},
    "cpu": {"sgemm": 1024, "gemv": 8192, "transpose": 8192, "sum": 1 << 26, "scan": 1 << 26},
    "gpu": {"sgemm": 4096, "gemv": 16384, "transpose": 16384, "sum": 1 << 28, "scan": 1 << 28},
}
# Each tuner, with the family that it searches first.
TUNERS = {
    "xdot": "xdot",
    "transpose_fast": "transpose",
    "transpose_pad": "padtranspose",
    "xgemv": "xgemv",
    "xgemm_direct": "xgemm_direct",
    "xgemm": "xgemm",
}


def sizes(trial: Trial) -> dict[str, int]:
    """Dot and copy take the sizes that the stream suite chose, once it has run."""
    streams = {work: trial.saved["sizes"].get(work) for work in ("dot", "copy")}
    return SIZES["tiny" if trial.tiny else trial.device.kind] | {w: n for w, n in streams.items() if n}


def linalg_and_reduce(trial: Trial) -> None:
    for work, suite in SUITES.items():
        n, column = sizes(trial)[work], "gflop_per_s" if work == "sgemm" else "gb_per_s"
        rows = trial.clsweep(f"{suite}/{work}", *(f"--set={side}={n}" for side in SIDES.get(work, ["n"])))[0]
        winner = trial.record_winner(rows, work, column)
        trial.saved["sizes"][work] = n
        if winner and abs(winner[column] * winner["median_ns"] / works.AMOUNTS[work](n) - 1) > 0.01:
            trial.record(work, "clsweep", None)
            raise Failed(f"clsweep's {work} at {winner['size']} is not the job that the peers are given")


def time_clblast(trial: Trial, tool: str, tuned: Path | str) -> None:
    for work, n in sizes(trial).items():
        if work not in ("scan", "copy"):
            rates = trial.script("time_clblast.py", "PYTHON", trial.device.indices, tuned, f"{work}={n}")[0]
            trial.record(work, tool, rates[work])


def clblast(trial: Trial) -> None:
    time_clblast(trial, "CLBlast", "")


def clblast_tuned(trial: Trial) -> None:
    if not any((trial.folder / "tuned").glob("clblast_*_32.json")):
        raise Failed(f"{trial.folder / 'tuned'} holds no tuner's results; the step 'tuners' makes them")
    time_clblast(trial, "CLBlast tuned", trial.folder / "tuned")


def best_so_far(log: str) -> dict[str, str] | None:
    """A tuner writes its file only when a search ends, so one that was stopped is read from its table."""
    names, *lines = re.sub(r"\x1b\[\d+m", "", log).rpartition("Parameters explored:")[2].splitlines() or [""]
    rows = [line.split("|") for line in lines if "results match" in line]
    if not rows:
        return None
    best = min(rows, key=lambda row: float(row[7].split()[0]))
    values = " ".join(f"{name}={value}" for name, value in zip(names.split(), best[3].split(), strict=True))
    return {"best_time": best[7].split()[0], "best_parameters": values}


def tuners(trial: Trial, limit_s: float, options: list[str]) -> None:
    folder, device = trial.folder / "tuned", trial.device
    folder.mkdir(exist_ok=True)
    for tuner, family in TUNERS.items():
        program = find_program(f"clblast_tuner_{tuner}", f"CLBLAST_TUNER_{tuner.upper()}")
        chosen = ["-platform", str(device.platform_index), "-device", str(device.device_index)]
        command = ["timeout", str(limit_s), "stdbuf", "-oL", program, *chosen, *options]
        # Khronos's loader cuts OCL_ICD_FILENAMES short in this process's environment, but not in os.environ.
        done = subprocess.run(
            command, cwd=folder, env=os.environ, capture_output=True, errors="replace", check=False
        )
        (folder / f"{tuner}.log").write_text(done.stdout + done.stderr)
        state = "ran to its end" if done.returncode == 0 else f"stopped early (exit {done.returncode})"
        timed = done.stdout.count("results match")
        trial.saved["notes"][tuner] = f"CLBlast's {tuner} tuner {state}; it timed {timed} configurations"
        best = best_so_far(done.stdout) if done.returncode != 0 and "gemv" not in tuner else None
        if best:
            (folder / f"clblast_{family}_stopped_32.json").write_text(
                json.dumps(best | {"kernel_family": family})
            )
        trial.save()


def pytorch(trial: Trial) -> None:
    if trial.device.kind == "gpu":
        jobs = [f"{work}={n}" for work, n in sizes(trial).items()]
        for work, rate in trial.script("time_torch.py", "TORCH_PYTHON", trial.device.name, *jobs)[0].items():
            trial.record(work, "PyTorch", rate)
