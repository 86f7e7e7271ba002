import argparse
import importlib
import os
import platform
import tempfile
from pathlib import Path

from benchmarks.timing import Inputs
from trainer import peers
from workstation.core.threads import core_count

SECTIONS = {
    **dict.fromkeys(("assessment", "maps", "gpu"), "networks"),
    **dict.fromkeys(("start", "folder", "card", "report", "learning", "filtering"), "commands"),
    **dict.fromkeys(("search", "match"), "searching"),
    "matcher": "matching",
    "mixing": "colour",
    **dict.fromkeys(("steps", "preview"), "enhancing"),
    "export": "exporting",
    "known": "known_prints",
    "files": "files",
    "window": "window",
    "backlog": "backlog",
}

parser = argparse.ArgumentParser(
    "python -m benchmarks", description="Prints a Markdown table. 'window', 'preview' and 'backlog' need Qt."
)
parser.add_argument("sections", nargs="*", help=f"any of: {', '.join(SECTIONS)} (default: all)")
parser.add_argument("--times", type=int, default=1, help="multiplies the size of the batches")
options = parser.parse_args()
if unknown := set(options.sections) - set(SECTIONS):
    parser.error(f"no such section: {', '.join(unknown)}")

if not peers.has_nist():
    print("NFIQ 2 and Bozorth3 are left out, since they need the optional extra 'nist'.")
with tempfile.TemporaryDirectory() as folder:
    os.environ["FINGERMARK_HOME"] = folder
    inputs, has_failed = Inputs(Path(folder), options.times), False
    print(f"{platform.platform()}, {core_count()} cores\n\n| Work | Ours | Peer |\n|---|---|---|")
    for name in options.sections or SECTIONS:
        for row in getattr(importlib.import_module(f"benchmarks.{SECTIONS[name]}"), name)(inputs):
            print(f"| {' | '.join(row)} |", flush=True)
            has_failed |= "FAIL" in row[1]
raise SystemExit(has_failed)
