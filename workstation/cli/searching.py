"""`fingermark search` and `fingermark match`."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from workstation.cli.spreadsheet import csv_table
from workstation.cli.terminal import Terminal, check_outputs, json_array, report_failures, say, show, watcher_for
from workstation.core import output_kinds
from workstation.core.errors import UsageError
from workstation.core.findings import Findings, Table
from workstation.formats.folders import find_images
from workstation.searching.cache import PRINT_CACHE, open_cache
from workstation.searching.prepared import Prepared, image_name
from workstation.searching.ranking import Gallery, Ranking
from workstation.searching.reading import MarkReader, PrintReader, matcher_model, read_files

Record = dict[str, Any]
_OF_MARK = ("file", "index", "status", "message")
_OF_CANDIDATE = ("file", "index", "score", "stands_out", "paired_minutiae", "mirrored")
_COLUMNS = (*_OF_MARK, "rank", "candidate_file", "candidate_index", *_OF_CANDIDATE[2:])
_CAUTION = "A score only ranks the prints. Whether a mark and a print share a source is for an examiner to say."


def _record(ranking: Ranking, gallery: Gallery) -> Record:
    mark = ranking.mark
    return {
        "file": mark.file,
        "index": mark.index,
        "sha256": mark.sha256,
        "status": mark.status,
        "message": mark.message or None,
        "ppi": mark.scale and mark.scale.ppi,
        "ppi_source": mark.scale and mark.scale.source,
        "prints": len(gallery),
        "unreadable_prints": [one.name for one in gallery.unreadable],
        "candidates": [candidate.to_record() for candidate in ranking.candidates],
        "regions": [
            {"box": box, "candidates": [candidate.to_record() for candidate in candidates]}
            for box, candidates in ranking.by_mark.items()
        ],
    }


def _rows(record: Record) -> Iterator[list[object]]:
    """One for each candidate, or one for a mark that has none."""
    of_mark = [record[name] for name in _OF_MARK]
    for rank, candidate in enumerate(record["candidates"], 1):
        yield [*of_mark, rank, *(candidate[name] for name in _OF_CANDIDATE)]
    if not record["candidates"]:
        yield of_mark + [None] * (len(_COLUMNS) - len(of_mark))


def _table(title: str, candidates: list[Record]) -> str:
    rows = []
    for rank, candidate in enumerate(candidates, 1):
        remarks = []
        if candidate["stands_out"]:
            remarks.append(f"stands out, with {candidate['paired_minutiae']} minutiae paired")
        if candidate["mirrored"]:
            remarks.append("mirrored")
        name = image_name(candidate["file"], candidate["index"])
        rows.append([str(rank), f"{candidate['score']:.1f}", name, "; ".join(remarks)])
    return Table(title, ["Rank", "Score", "Print", ""], rows).as_text()


def _show(mark: Prepared, record: Record) -> None:
    if not record["candidates"]:
        show(f"{mark.name}: no candidates.\n")
        return
    show(_table(mark.name, record["candidates"]) + "\n")
    for region in record["regions"]:
        where = "{}, only the mark at x {}, y {} ({} × {} pixels)".format(mark.name, *region["box"])
        show(_table(where, region["candidates"]) + "\n")


def _read(reader: MarkReader | PrintReader, files: list[str]) -> list[Prepared]:
    remarks: list[str] = []
    with Terminal() as terminal:
        images = read_files(reader, files, remarks.append, terminal.progress)
    for remark in remarks:
        say(remark)
    return images


def _prepare(options: Namespace) -> tuple[list[Prepared], Gallery]:
    mark_files = list(dict.fromkeys(find_images(options.marks, say)))
    print_files = list(dict.fromkeys(find_images(options.prints, say)))
    check_outputs(
        (options.json, output_kinds.RECORDS),
        (options.csv, output_kinds.table(_COLUMNS)),
        (options.cache, PRINT_CACHE),
        inputs=[*mark_files, *print_files],
    )
    model = matcher_model(options.device)
    marks = _read(MarkReader(model, options.scale, options.features == "imported"), mark_files)
    for mark in marks:
        if mark.message:
            say(f"{mark.name}: {mark.message}")
    if all(mark.status == "error" for mark in marks):
        return marks, Gallery([])  # a mistyped name should not cost the reading of every print
    with open_cache(options.cache) as cache:
        gallery = Gallery(_read(PrintReader(model, options.prints_scale, options.slaps, cache), print_files))
    for remark in gallery.remarks():
        say(remark)
    if not gallery:
        say("There is no print to search.")
    return marks, gallery


def search(options: Namespace) -> int:
    marks, gallery = _prepare(options)
    with Terminal() as terminal, json_array(options.json) as add_record, csv_table(options.csv, _COLUMNS) as add_rows:
        for ranking in gallery.search(marks, options.top, options.mirror, terminal.progress):
            record = _record(ranking, gallery)
            add_record(record)
            add_rows(_rows(record))
            if options.json != "-":
                _show(ranking.mark, record)
    if options.json != "-" and gallery:
        show(f"Prints searched: {len(gallery):,}. {_CAUTION}")
    has_failed = not gallery or gallery.unreadable or any(mark.status == "error" for mark in marks)
    return 1 if has_failed else 0


def match(options: Namespace) -> int:
    from trainer.matching import match_folder

    check_outputs((options.output, output_kinds.MATCH_LOG))
    if not options.folder.is_dir():
        raise UsageError(f"{options.folder} is not a folder.")
    with watcher_for(options) as watcher:
        notes, failures = match_folder(
            options.folder,
            options.output,
            options.scale,
            options.finger_rule,
            watcher,
            options.matcher,
            options.answers,
        )
        watcher.show(Findings("Match log", notes))
    return report_failures(failures)
