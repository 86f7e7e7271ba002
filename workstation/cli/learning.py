"""`fingermark train`, `validate` and `pfqa fit`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from workstation.cli.terminal import check_outputs, report_failures, say, show, watcher_for
from workstation.core.criteria import Criteria
from workstation.core.errors import UsageError, WorkstationError
from workstation.core.files import Output
from workstation.core.output_kinds import FILTER, MEASURES, MODEL, PDF, RECORDS
from workstation.core.settings import load_settings
from workstation.formats.match_logs.log import LogOptions
from workstation.quality import library, validations

if TYPE_CHECKING:
    from trainer.lab.sources import Sources


def _log_options(options: Namespace) -> LogOptions:
    distances = options.scores == "distances" if options.scores else None
    return LogOptions(options.mates, options.finger_rule, options.columns, distances, options.answers)


def _sources(options: Namespace) -> "Sources":
    if not (options.labels or options.log or options.case):
        raise UsageError("Give at least one of --labels, --log and --case.")
    from trainer.lab.sources import Sources

    return Sources(
        options.labels,
        options.log,
        options.case,
        options.images,
        options.scale,
        options.out_of,
        options.with_unblind,
        _log_options(options),
        options.answers,
        load_settings().examiner if options.examiner is None else options.examiner,
    )


def train(options: Namespace) -> int:
    check_outputs((options.output, MODEL), inputs=[options.start, *library.installed_models().values()])
    sources = _sources(options)
    if options.imagenet and (options.arch != "resnet34" or options.start):
        raise UsageError("--imagenet goes with --arch resnet34, and not with --from.")
    from trainer.lab import training

    job = training.TrainingJob(
        sources,
        options.output,
        options.start,
        options.arch,
        options.full,
        options.imagenet,
        options.epochs,
        options.cross_validate,
        options.seed,
        options.name,
        options.device,
    )
    with watcher_for(options) as watcher:
        if options.preview:
            training.preview(sources, watcher)
            return 0
        return report_failures(training.train(job, watcher))


def validate(options: Namespace) -> int:
    check_outputs((options.output, PDF), (options.json, RECORDS))
    sources = _sources(options)
    from trainer.lab.validation import ValidationJob, validate
    from trainer.peers import NFIQ2_LEFT_OUT
    from workstation.report.findings_pdf import validation_pdf

    job = ValidationJob(
        sources,
        options.model,
        lab=options.lab or load_settings().lab,
        operator=options.operator or sources.examiner,
        criteria=Criteria(options.min_rank_agreement, options.max_error),
        threshold=options.threshold,
        device=options.device,
    )
    with watcher_for(options) as watcher:
        outcome = validate(job, watcher)
        if options.json == "-":
            show(json.dumps([outcome.record]))
            if outcome.record["rivals_left_out"]:
                say(NFIQ2_LEFT_OUT)
        elif options.json:
            Output(Path(options.json), RECORDS).write(json.dumps([outcome.record], indent=1).encode())
        if options.output:
            Output(options.output, PDF).write(validation_pdf(outcome.validation, outcome.findings))
        watcher.show(outcome.findings)
        try:
            validations.note_run(outcome.validation)
        except WorkstationError as error:
            say(f"Warning: later validations will not count this one. {error}")
        if options.attach:
            say(validations.attach(outcome.validation))
    return report_failures(outcome.record["unreadable"])


def fit_filter(options: Namespace) -> int:
    check_outputs((options.output, FILTER), (options.cache, MEASURES))
    from trainer.filtering.fitting import Method
    from trainer.filtering.job import FilterJob, fit

    job = FilterJob(
        options.log,
        options.images,
        options.output,
        Method(options.method, options.truth, options.keep, options.cut),
        _log_options(options),
        options.matcher,
        options.threshold,
        options.model,
        options.scale,
        options.name,
        options.cache,
        options.nfiq2,
        options.rank,
    )
    with watcher_for(options) as watcher:
        return report_failures(fit(job, watcher))
