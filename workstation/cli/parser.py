"""The whole command line. A parsed call has `run`, the function behind its command."""

from workstation import __version__
from workstation.cli.arguments import assessing, cases, filters, matching, models, outputs, training, triaging
from workstation.cli.arguments.shared import Parser


def build_parser() -> Parser:
    parser = Parser("fingermark", description="Quality assessment of fingermarks. With no command, opens the window.")
    parser.add_argument("--version", action="version", version=f"Fingermark Workstation {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    assessing.add_commands(commands)
    outputs.add_commands(commands)
    cases.add_commands(commands)
    matching.add_commands(commands)
    training.add_commands(commands)
    filters.add_commands(commands)
    triaging.add_commands(commands)
    models.add_commands(commands)
    return parser
