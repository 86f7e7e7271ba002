"""`fingermark models` and `fingermark selftest`."""

import tempfile
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from workstation.cli import terminal
from workstation.core.files import Output
from workstation.core.findings import Findings
from workstation.core.output_kinds import PDF
from workstation.quality import library, validations
from workstation.quality.model_file import is_model_file, read_model


def show(options: Namespace) -> int:
    described, failures = library.describe_installed()
    with terminal.json_array(options.json) as add:
        for name, info in described.items():
            is_active = name == library.active_name()
            limits, is_validated = validations.limits_of(info), validations.is_validated(info)
            add({**asdict(info), "name": name, "limits": limits, "active": is_active, "validated": is_validated})
            if options.json != "-":
                title = f"{name} {info.version}, {info.architecture}"
                if is_active:
                    title += " (active)"
                terminal.show("\n    ".join([title, info.basis, info.data, limits, f"SHA-256 {info.sha256}"]))
    return terminal.report_failures(failures)


def bring_in(options: Namespace) -> None:
    from workstation.quality.foreign_weights import convert_authors_checkpoint
    from workstation.quality.model import load_network

    with tempfile.TemporaryDirectory() as folder, terminal.watcher_for(options) as watcher:
        path = options.file
        if not is_model_file(path):
            convert_authors_checkpoint(options.file, path := Path(folder, "converted"))
        load_network(path)
        watcher.show(Findings(f"Installed as {library.install(path)}"))


def activate(options: Namespace) -> None:
    if options.model not in library.installed_models():
        from workstation.quality.model import load_network

        load_network(library.find_model(options.model))
    name = library.activate(options.model, options.reason)
    terminal.show(
        f"The active model is now {name}. {validations.standing_of(read_model(library.find_model(name)).info)}"
    )


def attach(options: Namespace) -> None:
    validation = validations.read_result(options.file)
    terminal.show(validations.attach(validation))


def remove(options: Namespace) -> None:
    library.remove(options.model)


def export(options: Namespace) -> None:
    library.export(options.model, options.output)


def selftest(options: Namespace) -> int:
    from workstation.quality.selftest import selftest
    from workstation.report.findings_pdf import findings_pdf

    terminal.check_outputs((options.output, PDF))
    with terminal.watcher_for(options) as watcher:
        passed, findings = selftest(options.device)
        if options.output:
            Output(options.output, PDF).write(findings_pdf(findings))
        watcher.show(findings)
    return int(not passed)
