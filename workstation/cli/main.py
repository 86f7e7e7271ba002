"""Parses the command line and runs one command. Nothing heavy is imported until a command needs it."""

import io
import multiprocessing
import os
import sys
from collections.abc import Sequence

from workstation.cli.arguments.shared import Run
from workstation.cli.parser import build_parser
from workstation.core.child_process import SERVE_ARGUMENT, serve_parent
from workstation.core.crash_log import explain
from workstation.core.errors import CancelledError, UsageError


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    arguments = sys.argv[1:] if arguments is None else arguments
    if list(arguments) == [SERVE_ARGUMENT]:
        serve_parent()
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = build_parser().parse_args(arguments or ["open"])
    run: Run = options.run
    try:
        return run(options) or 0
    except (KeyboardInterrupt, CancelledError):
        print("fingermark: stopped.", file=sys.stderr)
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush would complain too
        return 1
    except Exception as error:
        print(f"fingermark: {explain(error)}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
