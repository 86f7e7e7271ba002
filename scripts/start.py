"""Sets the program up if need be, and starts it. Any arguments go to the `fingermark` command."""

import subprocess
import sys

import environment

environment.prepare()
environment.add_system_packages()
sys.exit(subprocess.call([environment.PYTHON, "-P", "-m", "workstation", *sys.argv[1:]]))
