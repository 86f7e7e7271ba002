"""`python scripts/check_installation.py PROGRAM`: uses an installed or frozen `fingermark` from outside the checkout.

It assesses, reports, trains, searches, matches, fits a filter and opens the window, so it needs a display.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = str(Path(sys.argv[1]).absolute())
SAMPLES = sorted((Path(__file__).resolve().parent.parent / "resources" / "samples").glob("*.png"))


def run(*arguments: str) -> str:
    started = time.monotonic()
    output = subprocess.run([PROGRAM, *arguments], capture_output=True, text=True)
    if output.returncode:
        sys.exit(f"fingermark {' '.join(arguments)} failed:\n{output.stdout}{output.stderr}")
    print(f"{time.monotonic() - started:5.1f} s  fingermark {' '.join(arguments)}")
    return output.stdout


def check_window() -> None:
    """The window assesses a case's marks by itself, so a stored result shows that it ran."""
    started, window = time.monotonic(), subprocess.Popen([PROGRAM, "open", "case"])
    show = [PROGRAM, "case", "show", "case", "--json", "-"]
    try:
        while "assessment" not in json.loads(subprocess.check_output(show))[0]:
            if window.poll() is not None or time.monotonic() - started > 120:
                sys.exit("The window did not assess the case.")
            time.sleep(0.5)
    finally:
        window.terminate()
        window.wait(30)
    print(f"{time.monotonic() - started:5.1f} s  the window, to its first result")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["FINGERMARK_HOME"] = folder
    Path("images").mkdir()
    names = [f"{sample.stem.replace('-', '')}_{copy}.png" for sample in SAMPLES for copy in range(4)]
    for number, name in enumerate(names):
        shutil.copy(SAMPLES[number // 4], Path("images", name))
    Path("labels.csv").write_text(
        "image,score\n" + "".join(f"{name},{20 + 4 * row}\n" for row, name in enumerate(names))
    )
    run("--version")
    if json.loads(run("assess", f"images/{names[0]}", "--json", "-"))[0]["quality"] < 85:
        sys.exit("The clear sample scored under 85.")
    run("selftest")
    run("report", f"images/{names[0]}", "-o", "report.pdf")
    run("train", "--labels", "labels.csv", "--images", "images", "-o", "model")
    run("train", "--labels", "labels.csv", "--images", "images", "--arch", "resnet34", "--epochs", "1", "-o", "model")
    [found] = json.loads(run("search", f"images/{names[0]}", "--prints", "images", "--json", "-"))
    if not found["candidates"][0]["stands_out"]:
        sys.exit("The clear sample did not find itself.")
    run("match", "images", "-o", "log.csv")
    run("pfqa", "fit", "--log", "log.csv", "--images", "images", "-o", "filter")
    run("case", "new", "case", "--not-blind")
    run("case", "add", "case", f"images/{names[0]}")
    check_window()
    os.chdir(Path.home())
print("All worked.")
