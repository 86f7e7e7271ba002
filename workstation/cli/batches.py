"""`fingermark assess` and `fingermark pfqa apply`: every image in some files and folders, on all cores."""

import itertools
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from workstation.casework import looks
from workstation.cli.spreadsheet import csv_table
from workstation.cli.terminal import Terminal, check_outputs, json_array, say, show
from workstation.core import output_kinds
from workstation.core.assessment import NO_RIDGE_DETAIL
from workstation.core.crash_log import explain
from workstation.core.image import MarkImage
from workstation.core.maps import Box
from workstation.core.progress import counted
from workstation.core.scale import estimates_in_words
from workstation.formats.folders import find_images
from workstation.formats.images import ImageFile
from workstation.pfqa.chance import chance_in_words
from workstation.pfqa.filter import read_filter
from workstation.pfqa.filter_library import judge, model_of
from workstation.quality.assess import assess_image
from workstation.quality.devices import on_all_cores
from workstation.quality.model import load_model
from workstation.report import overlays
from workstation.report.score_table import LATER_RESULT_COLUMNS, RESULT_COLUMNS, result_cells
from workstation.searching.prepared import image_name

Record = dict[str, Any]
# Takes the file's place in the batch, the image's place in the file, and the image.
Examine = Callable[[int, int, MarkImage], Record]
_NO_RESULT = ("quality", "sd", "median", "interval", "distribution", "area_mm2", "width", "height", "ppi", "ppi_source")
_ASSESS_COLUMNS = ("file", "index", *RESULT_COLUMNS, "sha256", *LATER_RESULT_COLUMNS)
_VERDICT_KEYS = ("effective", "eq", "iq", "score", "status", "message")
_VERDICT_COLUMNS = ("file", "index", *_VERDICT_KEYS, "sha256", "hit_probability")


def _records(files: Sequence[str], examine: Examine, failed: Record) -> Iterator[Record]:
    def of_file(number: int) -> list[Record]:
        def failure(error: Exception) -> Record:
            return {**failed, "status": "error", "message": f"{files[number]}: {explain(error)}"}

        try:
            file = ImageFile.open(Path(files[number]))
        except Exception as error:
            return [{"file": files[number], "index": 0, "sha256": None, **failure(error)}]
        if file.remark:
            say(f"{files[number]}: {file.remark}")
        records = []
        for index in range(file.count):
            try:
                outcome = examine(number, index, file.image(index))
            except Exception as error:
                outcome = failure(error)
            records.append({"file": files[number], "index": index, "sha256": file.sha256, **outcome})
        return records

    with Terminal() as terminal:
        for records in counted(on_all_cores(of_file, range(len(files))), len(files), "Assessing", terminal.progress):
            yield from records


def _check_outputs(options: Namespace, columns: Sequence[str], inputs: Sequence[str | Path]) -> None:
    check_outputs((options.json, output_kinds.RECORDS), (options.csv, output_kinds.table(columns)), inputs=inputs)


def _note_look(options: Namespace, image: MarkImage) -> None:
    """Results that a person is shown count as a quick look. Records that a program asked for do not."""
    if not options.json or sys.stdout.isatty():
        looks.remember(looks.hash_of_pixels(image.pixels), Box(0, 0, *image.size))


def _write_all(
    options: Namespace,
    records: Iterator[Record],
    columns: Sequence[str],
    cells: Callable[[Record], Record],
    heading: str,
    line: Callable[[Record], str],
) -> int:
    status = 0
    with json_array(options.json) as add, csv_table(options.csv, columns) as add_rows:
        if options.json != "-":
            show(f"{heading}  File")
        for record in records:
            add(record)
            add_rows([list(map(cells(record).get, columns))])
            if record["status"] == "error":
                say(record["message"])
                status = 1
            if options.json != "-":
                words = "error" if record["status"] == "error" else line(record)
                show(f"{words:{len(heading)}}  {image_name(record['file'], record['index'])}")
    return status


def _unique_stems(files: Sequence[str], folder: Path) -> list[str]:
    """A stem whose maps would replace an input is not used either."""
    inputs, maps_folder = [Path(file) for file in files], folder.resolve()
    taken = {
        path.name.rsplit(".", 2)[0].partition("#")[0].casefold()
        for path in map(Path.resolve, inputs)
        if path.name.count(".") > 1 and path.parent == maps_folder
    }
    stems, tried = [], dict[str, Iterator[int]]()
    for path in inputs:
        base = stem = path.stem.replace("#", "_")  # the sign is kept for the images of one file
        while stem.casefold() in taken:
            stem = f"{base}-{next(tried.setdefault(base, itertools.count(2)))}"
        taken.add(stem.casefold())
        stems.append(stem)
    return stems


def _assessment_line(record: Record) -> str:
    if record["message"] not in (None, NO_RIDGE_DETAIL):
        say(f"{record['file']}: {record['message']}")
    if record["quality"] is None:
        return "no ridge detail"
    interval = "{} to {}".format(*record["interval"])
    return (
        f"{record['quality']:7.1f}  {interval:12}  {len(record['minutiae']):8}  {record['ppi']:5.0f}"
        f" {record['ppi_source']}"
    )


def _without_earlier_maps(files: Sequence[str], named: Sequence[str], folder: Path) -> list[str]:
    """Maps that a run left inside the assessed folder are replaced by the next run, and not assessed by it."""
    endings = tuple(f".{kind}.png" for kind in overlays.MAP_KINDS)
    maps = {
        file
        for file in set(files) - set(named)
        if file.endswith(endings)
        and Path(file).parent.resolve() == folder.resolve()
        and Path(file).is_file()
        and output_kinds.PICTURE.recognises(Path(file))
    }
    if maps:
        say(f"Skipped {len(maps):,} maps of an earlier run.")
    return [file for file in files if file not in maps]


def assess(options: Namespace) -> int:
    files = list(find_images(options.paths, say))
    if options.maps:
        files = _without_earlier_maps(files, options.paths, options.maps)
    _check_outputs(options, _ASSESS_COLUMNS, files)
    stems = _unique_stems(files, options.maps) if options.maps else []
    if options.maps:
        overlays.check_maps(options.maps, stems)
    model = load_model(options.model, options.device)

    def examine(number: int, index: int, image: MarkImage) -> Record:
        _note_look(options, image)
        assessment = assess_image(model, image, options.scale)
        if options.maps:
            overlays.save_maps(options.maps, stems[number] + (f"#{index}" if index else ""), image, assessment)
        imported = {
            "imported_minutiae": list(map(asdict, image.imported_minutiae)),
            "import_note": image.import_note or None,
        }
        return assessment.to_record() | imported

    failed: Record = {**dict.fromkeys(_NO_RESULT), "minutiae": [], "regions": [], "model": model.info.to_record()}
    failed |= {"clear_area_mm2": None, "processing": []}
    heading = "Quality  90% interval  Minutiae    ppi source   "
    return _write_all(
        options, _records(files, examine, failed), _ASSESS_COLUMNS, result_cells, heading, _assessment_line
    )


def _verdict_line(record: Record) -> str:
    chance = "unknown"
    if record["hit_interval"]:
        chance = chance_in_words(record["hit_probability"], *record["hit_interval"])
    return f"{'effective' if record['effective'] else 'ineffective':11}  {record['score']:.3f}  {chance}"


def apply_filter(options: Namespace) -> int:
    files, fitted = list(find_images(options.paths, say)), read_filter(options.filter)
    _check_outputs(options, _VERDICT_COLUMNS, [*files, options.filter])
    model, estimated = load_model(model_of(fitted.model_name, fitted.model_sha256)), list[bool]()

    def examine(_number: int, _index: int, image: MarkImage) -> Record:
        _note_look(options, image)
        assessment = assess_image(model, image, options.scale)
        estimated.append(bool(assessment.scale and assessment.scale.is_estimated))
        return {**asdict(judge(fitted, image, options.scale, assessment)), "status": "ok", "message": None}

    records = _records(files, examine, dict.fromkeys((*_VERDICT_KEYS, "hit_probability", "hit_interval")))
    heading = "Verdict      Score  Chance of a hit   "
    status = _write_all(options, records, _VERDICT_COLUMNS, dict, heading, _verdict_line)
    if any(estimated):
        say(estimates_in_words(sum(estimated), len(estimated)))
    return status
