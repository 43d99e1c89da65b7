"""The OpenCL layer of tests/layer, whose layer.c explains its variables, and a made-up system around it."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYER = Path(os.environ.get("CLSWEEP", ROOT / "build/clsweep")).resolve().parent / "tests/layer.so"
GPU_CLOCK = "sys/class/devfreq/ff400000.gpu"
GPU_BRAKE = "sys/class/thermal/cooling_device1/cur_state"
COOL_BOARD = {
    f"{GPU_CLOCK}/cur_freq": 600_000_000,
    f"{GPU_CLOCK}/max_freq": 600_000_000,
    f"{GPU_CLOCK}/governor": "performance",
    "sys/class/devfreq/dmc/cur_freq": 1_560_000_000,
    "sys/class/thermal/thermal_zone0/type": "soc-thermal",
    "sys/class/thermal/thermal_zone0/temp": 70_000,
    "sys/class/thermal/thermal_zone1/type": "gpu-thermal",
    "sys/class/thermal/thermal_zone1/temp": 51_500,
    "sys/class/thermal/cooling_device0/type": "pwm-fan",
    "sys/class/thermal/cooling_device0/cur_state": 3,
    "sys/class/thermal/cooling_device1/type": "devfreq-ff400000.gpu",
    GPU_BRAKE: 0,
}


def use_layer(clsweep, **variables):
    """`board="g52"` sets LAYER_BOARD, for this test's later commands."""
    assert LAYER.exists(), "make test-programs builds it; the loader would ignore its absence"
    clsweep.env.update(OPENCL_LAYERS=str(LAYER), LAYER_LOG=str(clsweep.folder / "layer.log"))
    clsweep.env.update({f"LAYER_{name.upper()}": str(value) for name, value in variables.items()})


def logged(clsweep, word):
    """The words that follow `word`, for each line of the layer's log that has it."""
    lines = map(str.split, (clsweep.folder / "layer.log").read_text().splitlines())
    return [line[2:] for line in lines if line[1] == word]


def use_system(clsweep, files):
    """Only these files are then in /sys, /proc, /dev and the vendors' folders."""
    for name, text in files.items():
        clsweep.write(f"root/{name}", f"{text}\n")
    clsweep.env["CLSWEEP_SYSTEM_ROOT"] = str(clsweep.folder / "root")
    return clsweep.folder / "root"
