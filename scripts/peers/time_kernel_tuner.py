"""time_kernel_tuner.py JOB: sweeps triad.cl with Kernel Tuner, and prints each configuration's time as JSON.

JOB is a JSON object: platform and device (names), n, axes, and whether answers are checked.
"""

import json
import sys
from pathlib import Path

import kernel_tuner
import numpy as np
import pyopencl


def main(job_json: str) -> None:
    job = json.loads(job_json)
    # By name: PyOpenCL can bring a loader of its own, which may order the platforms differently.
    platforms = pyopencl.get_platforms()
    platform = [p.name.strip() for p in platforms].index(job["platform"])
    device = [d.name.strip() for d in platforms[platform].get_devices()].index(job["device"])
    b, c = np.random.default_rng(1).random((2, job["n"]), np.float32) * 2 - 1
    results, _ = kernel_tuner.tune_kernel(
        "triad",
        Path(__file__).with_name("triad.cl").read_text(),
        job["n"],
        [np.zeros_like(b), b, c, np.uint32(job["n"])],
        job["axes"],
        block_size_names=["LOCAL"],
        grid_div_x=["LOCAL", "VEC", "UNROLL"],
        answer=[b + 3 * c, None, None, None] if job["checked"] else None,
        atol=1e-5,
        lang="OpenCL",
        platform=platform,
        device=device,
        quiet=True,
    )
    timed = [result for result in results if isinstance(result.get("time"), float)]
    print(json.dumps([[result["time"], {axis: result[axis] for axis in job["axes"]}] for result in timed]))


if __name__ == "__main__":
    main(*sys.argv[1:])
