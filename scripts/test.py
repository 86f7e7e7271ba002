"""Sets the program and its test tools up if need be, and runs the tests. Any arguments go to pytest."""

import subprocess
import sys

import environment

environment.prepare("[test]")
environment.add_system_packages("xvfb-run=xvfb", "xauth=xauth")
sys.exit(subprocess.call([environment.PYTHON, "-m", "pytest", *sys.argv[1:]], cwd=environment.ROOT))
