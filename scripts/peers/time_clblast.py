"""time_clblast.py PLATFORM:DEVICE TUNED WORK=N...: prints CLBlast's checked rates, as a JSON object.

TUNED is a folder of its tuners' JSON files, or empty for the shipped parameters. $CLBLAST names the library.
"""

import ctypes
import json
import os
import sys
from ctypes import byref, c_char_p, c_float
from ctypes import c_size_t as size
from pathlib import Path
from typing import Any

import numpy as np
import opencl
import works

ROW_MAJOR, AS_IS, TRANSPOSED, SINGLE = 101, 111, 112, 32
ZERO, ONE, START, STEP = c_float(0), c_float(1), size(0), size(1)
# CLBlast's kernels, by the start of the tuner's `kernel_family`; the first match counts.
KERNELS = {
    "xgemm_direct": "XgemmDirect",
    "xgemm": "Xgemm",
    "xgemv_fast_rot": "XgemvFastRot",
    "xgemv_fast": "XgemvFast",
    "xgemv": "Xgemv",
    "xdot": "Xdot",
    "transpose": "Transpose",
    "padtranspose": "Padtranspose",
}
library = ctypes.CDLL(os.environ.get("CLBLAST", "libclblast.so.1"))


def apply_tuning(device: opencl.Device, folder: Path) -> None:
    parameters: dict[str, dict[str, str]] = {}
    results = [json.loads(path.read_text()) for path in folder.glob("clblast_*_32.json")]
    # Slowest first, so that the best of a kernel's several searches has the last word.
    for result in sorted(results, key=lambda result: -float(result["best_time"])):
        kernel = next(KERNELS[start] for start in KERNELS if result["kernel_family"].startswith(start))
        parameters.setdefault(kernel, {}).update(p.split("=") for p in result["best_parameters"].split())
    for kernel, values in parameters.items():
        names = (c_char_p * len(values))(*(name.encode() for name in values))
        numbers = (size * len(values))(*map(int, values.values()))
        code = library.CLBlastOverrideParameters(
            device.handle, kernel.encode(), SINGLE, size(len(values)), names, numbers
        )
        print(f"{kernel}: {values if code == 0 else 'incomplete; stays as shipped'}", file=sys.stderr)


def sgemm_scratch(queue: opencl.Queue, n: int) -> ctypes.c_void_p:
    """Allocated once, so that CLBlast is not timed on allocating it in every call."""
    needed, shape = size(0), [ROW_MAJOR, AS_IS, AS_IS, *[size(n)] * 3, *[START, size(n)] * 3]
    opencl.check(library.CLBlastSGemmTempBufferSize(*shape, byref(queue.handle), byref(needed)), "sgemm")
    return queue.upload(np.zeros(needed.value // 4 + 1, np.float32))


def prepare(queue: opencl.Queue, work: str, n: int) -> tuple[str, list[Any], ctypes.c_void_p, Any]:
    """The routine, its arguments, its output, and what the first floats of that output must be."""
    random = np.random.default_rng(1)
    a = random.random((n, n) if work in ("sgemm", "gemv", "transpose") else n, np.float32)
    b = random.random((n, n) if work == "sgemm" else n, np.float32)
    out = queue.upload(np.zeros(n * n if work in ("sgemm", "transpose") else n, np.float32))
    first, second, result = [queue.upload(a), START], [queue.upload(b), START], [out, START]
    side, tail = size(n), [byref(queue.handle), None]
    if work == "sgemm":
        shape = [ROW_MAJOR, AS_IS, AS_IS, side, side, side]
        data = [ONE, *first, side, *second, side, ZERO, *result, side]
        return "SgemmWithTempBuffer", [*shape, *data, *tail, sgemm_scratch(queue, n)], out, a[:8] @ b
    if work == "gemv":
        data = [ONE, *first, side, *second, STEP, ZERO, *result, STEP]
        return "Sgemv", [ROW_MAJOR, AS_IS, side, side, *data, *tail], out, a @ b
    if work == "transpose":
        data = [ONE, *first, side, *result, side]
        return "Somatcopy", [ROW_MAJOR, TRANSPOSED, side, side, *data, *tail], out, a.T[:8]
    if work == "sum":
        return "Ssum", [side, *result, *first, STEP, *tail], out, a.sum(dtype=np.float64)
    return "Sdot", [side, *result, *first, STEP, *second, STEP, *tail], out, (a * b).sum(dtype=np.float64)


def measure(queue: opencl.Queue, work: str, n: int) -> float | None:
    routine, arguments, out, expected = prepare(queue, work, n)
    function = library["CLBlast" + routine]
    rate = works.rate(work, n, lambda: opencl.check(function(*arguments), routine), queue.finish)
    if np.allclose(queue.download(out, expected.size), np.ravel(expected), rtol=1e-3):
        return rate
    print(f"CLBlast's {work} gave a wrong answer", file=sys.stderr)
    return None


def main(indices: str, tuned: str, *sizes: str) -> None:
    device = opencl.select(indices)
    if tuned:
        apply_tuning(device, Path(tuned))
    queue = opencl.Queue(device)
    print(json.dumps({work: measure(queue, work, int(n)) for work, n in (s.split("=") for s in sizes)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
