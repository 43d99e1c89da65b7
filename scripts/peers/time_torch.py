"""time_torch.py DEVICE_NAME WORK=N...: prints PyTorch's rates on that CUDA device, as a JSON object."""

import json
import sys
from collections.abc import Callable

import torch
import works


def call_for(work: str, n: int) -> Callable[[], object]:
    shape = (n, n) if work in ("sgemm", "gemv", "transpose") else (n,)
    a, b, out = (torch.rand(shape, device="cuda") * 2 - 1 for _ in range(3))
    x, y = (torch.rand(n, device="cuda") for _ in range(2))
    calls: dict[str, Callable[[], object]] = {
        "sgemm": lambda: torch.mm(a, b, out=out),
        "gemv": lambda: torch.mv(a, x, out=y),
        "transpose": lambda: out.copy_(a.T),
        "sum": a.sum,
        "scan": lambda: torch.cumsum(a, 0, out=out),
        "dot": lambda: torch.dot(a, b),
        "copy": lambda: out.copy_(a),
    }
    return calls[work]


def main(device_name: str, *sizes: str) -> None:
    names = [torch.cuda.get_device_name(i) for i in range(torch.cuda.device_count())]
    if device_name not in names:
        raise SystemExit(f"PyTorch has no CUDA device named {device_name}")
    torch.cuda.set_device(names.index(device_name))
    torch.set_float32_matmul_precision("highest")  # fp32 in earnest: no TF32
    jobs = [(work, int(n)) for work, n in (size.split("=") for size in sizes)]
    print(json.dumps({w: works.rate(w, n, call_for(w, n), torch.cuda.synchronize) for w, n in jobs}))


if __name__ == "__main__":
    main(*sys.argv[1:])
