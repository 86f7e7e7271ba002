"""`models` and `selftest`."""

from pathlib import Path

from workstation import cli
from workstation.cli.arguments.shared import Commands, command, family


def add_commands(commands: Commands) -> None:
    models = family(commands, "models", "manage models")
    command(models, "list", lambda given: cli.models.show(given), "list the installed models", "--json")
    bring_in = command(
        models,
        "import",
        lambda given: cli.models.bring_in(given),
        "install a model, or the paper's authors' checkpoint",
        "--events",
    )
    bring_in.add_argument("file", type=Path, metavar="FILE")
    activate = command(
        models, "activate", lambda given: cli.models.activate(given), "make a model the one that assesses"
    )
    activate.add_argument("--reason", default="", metavar="TEXT", help="why, for the list of activations")
    attach = command(models, "attach", lambda given: cli.models.attach(given), "attach a validation to its model")
    attach.add_argument("file", type=Path, metavar="RESULT.json", help="as 'validate --json' wrote it")
    remove = command(models, "remove", lambda given: cli.models.remove(given), "remove an installed model")
    export = command(models, "export", lambda given: cli.models.export(given), "copy a model to a file", output="FILE")
    for parser in (activate, remove, export):
        parser.add_argument("model", metavar="M")
    selftest = command(
        commands,
        "selftest",
        lambda given: cli.models.selftest(given),
        "check this installation",
        "--device",
        "--events",
    )
    selftest.add_argument("-o", "--output", type=Path, metavar="OUT.pdf", help="also write the result as a PDF")
