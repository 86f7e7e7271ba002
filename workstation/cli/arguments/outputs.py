"""`report` and `export`."""

from pathlib import Path

from workstation import cli
from workstation.cli.arguments.shared import Commands, command


def add_commands(commands: Commands) -> None:
    shared = "--examiner", "--mark", "--ppi"
    report = command(
        commands,
        "report",
        lambda given: cli.outputs.report(given),
        "write a PDF report on an image or a case",
        *shared,
        output="OUT.pdf",
    )
    report.add_argument("--logo", default="", metavar="IMAGE")
    report.add_argument("--page-size", type=str.lower, choices=("a4", "letter"), default="a4")
    report.add_argument("--audit-trail", action="store_true", help="append the audit trail and its last hash")
    report.add_argument("--colour-blind", action="store_true", help="use the palette for colour-blind readers")
    export = command(
        commands,
        "export",
        lambda given: cli.outputs.export(given),
        "write features, scores or the processed image for other systems",
        *shared,
        output="OUT",
    )
    export.add_argument("--format", type=str.lower, choices=("efs", "iso", "xyt", "csv", "image"), required=True)
    export.add_argument(
        "--features",
        type=str.lower,
        choices=("mine", "imported", "machine", "none"),
        help="by default yours, else (for efs) the imported, else the machine's; 'none' sends the image only",
    )
    export.add_argument("--profile", type=Path, metavar="FILE", help="a lab's search profile, in place of your own")
    for parser in (report, export):
        parser.add_argument("path", metavar="PATH")
