"""Lends these tests the `clsweep` fixture and the helpers of tests/e2e."""

import runpy
import sys
from pathlib import Path

E2E = Path(__file__).resolve().parents[1] / "e2e"
sys.path.append(str(E2E))
clsweep = runpy.run_path(str(E2E / "conftest.py"))["clsweep"]
