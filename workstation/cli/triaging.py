"""`fingermark triage`."""

from argparse import Namespace

from workstation.casework.view import tidy_name
from workstation.cli.spreadsheet import csv_table
from workstation.cli.terminal import Terminal, check_outputs, json_array, report_failures, say, show
from workstation.core.errors import UsageError
from workstation.core.files import Output
from workstation.core.findings import Table
from workstation.core.output_kinds import PDF, RECORDS
from workstation.pfqa.filter import read_filter
from workstation.pfqa.filter_library import active_filter
from workstation.triage import records, selection
from workstation.triage.backlog import Backlog, basis_of
from workstation.triage.bands import Bands, keep_bands, load_bands
from workstation.triage.gathering import REVEAL_WARNING, Gatherer, Sources


def _remarks(backlog: Backlog, options: Namespace) -> list[str]:
    remarks = [backlog.copies_note()]
    if mixed := backlog.mixed_models_note():
        remedy = "Those of read-only cases stay." if options.assess_again else "Add --assess-again to renew them."
        remarks.append(f"Warning: {mixed} {remedy}")
    if withheld := backlog.count("withheld"):
        why = f"they are still blind to {options.examiner}" if options.examiner else "no --examiner was named"
        remarks.append(f"The results of {withheld:,} of {len(backlog.entries):,} marks are withheld: {why}.")
        if options.reveal:
            remarks.append("Nothing can be revealed in a read-only case.")
        else:
            remarks.append(f"A named examiner can see them with --reveal. {REVEAL_WARNING}")
    return list(filter(None, remarks))


def _show(backlog: Backlog) -> None:
    """The totals come last, where they stay in sight."""
    header, entries = selection.headings(backlog), backlog.in_order()
    rows = [selection.cells(backlog, entry) for entry in entries]
    filled = [place for place in range(len(header)) if any(row[place] for row in rows)]
    header, *rows = ([row[place] for place in filled] for row in (header, *rows))
    tables = Table("", header, rows), backlog.totals_table()
    show("\n\n".join([*(table.as_text() for table in tables), backlog.headline(), backlog.basis_note()]))


def _write(backlog: Backlog, options: Namespace) -> None:
    with json_array(options.json) as add, csv_table(options.csv, records.COLUMNS) as add_rows:
        for entry in backlog.in_order():
            record = records.record_of(backlog, entry)
            add(record)
            add_rows([record.values()])
    if options.output:
        from workstation.report.backlog_summary import backlog_summary

        Output(options.output, PDF).write(backlog_summary(backlog, options.examiner, options.page_size))


def triage(options: Namespace) -> int:
    if options.reveal and not tidy_name(options.examiner):
        raise UsageError("Only a named examiner can reveal marks. Add --examiner.")
    if options.keep_bands and not options.bands:
        raise UsageError("--keep-bands needs --bands.")
    fitted = read_filter(options.filter) if options.filter else active_filter()
    bands = Bands(*options.bands) if options.bands else load_bands(basis_of(fitted))
    sources = Sources.find(options.paths, say)
    outputs = (options.json, RECORDS), (options.csv, records.TABLE), (options.output, PDF)
    check_outputs(*outputs, inputs=[*sources.cases, *sources.files, options.filter])
    if options.scale and sources.cases:
        say("--ppi applies to the image files only. A case keeps the resolutions that it has.")
    if options.reveal:
        say(f"Warning: {REVEAL_WARNING}")
    gatherer = Gatherer(
        options.examiner, fitted, options.scale, lambda _case, _mark: options.reveal, options.assess_again
    )
    with Terminal() as terminal:
        entries = [entry for _, found in gatherer.read(sources, terminal.progress) for entry in found]
    if options.keep_bands:
        bands = keep_bands(basis_of(fitted), bands, options.examiner)
    backlog = Backlog(entries, fitted, bands)
    _write(backlog, options)
    if options.json != "-":
        _show(backlog)
    for remark in _remarks(backlog, options):
        say(remark)
    return report_failures(entry.message or "" for entry in entries if entry.status == "error")
