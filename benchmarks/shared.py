"""The real pages that benchmarks measure on, or build their own from."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CORPUS = Path(os.environ.get("KILDESOK_SHARED") or ROOT.parent / "shared").resolve() / "corpus"
