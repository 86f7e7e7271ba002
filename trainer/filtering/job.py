"""From a log and its images to a filter file."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from trainer import peers
from trainer.filtering import figures, wording
from trainer.filtering.fitting import Lesson, Method, fit_filter
from trainer.filtering.held_out import cross_fit
from trainer.filtering.study import SCALE_ESTIMATED, find_probes, join, measure_images
from trainer.watcher import Watcher
from workstation.core.progress import now
from workstation.core.scale import Scale, estimates_in_words
from workstation.formats.match_logs.log import LogOptions, MatchLog, read_match_log
from workstation.pfqa.filter import write_filter
from workstation.quality.library import find_model, keep_by_hash

_QUICK_FOR_NFIQ2 = 250  # images


@dataclass(frozen=True)
class FilterJob:
    log: Path
    images: Path
    output: Path
    method: Method
    log_options: LogOptions
    matcher: str | None = None
    threshold: float | None = None
    model: str | None = None
    scale: Scale | None = None
    name: str = ""
    cache: Path | None = None
    with_nfiq2: bool = False
    rank: int | None = None


def _of_matcher(log: MatchLog, chosen: str | None) -> str:
    """Its name in brackets, if the log gives one."""
    name = next(name for name, comparisons in log.matchers.items() if comparisons is log.of_matcher(chosen))
    return "" if name == "matcher" else f" (matcher: {name})"


def fit(job: FilterJob, watcher: Watcher) -> list[str]:
    """Returns a message for each image that could not be read."""
    if job.with_nfiq2:
        peers.require_nist("NFIQ 2")
    log, model = read_match_log(job.log, job.log_options), find_model(job.model)
    probes = find_probes(log, job.matcher, job.images, log.unused)
    with_nfiq2 = job.with_nfiq2 or (peers.has_nist() and len(probes) <= _QUICK_FOR_NFIQ2)
    paths, measures, failures = measure_images(sorted(probes), model, job.scale, with_nfiq2, job.cache, watcher)
    study = join(log, job.matcher, probes, paths, measures, job.threshold, job.rank)
    held_out = cross_fit(study, job.method, watcher)
    lesson = Lesson.of(study, np.ones(len(paths), bool), job.method)
    info = keep_by_hash(model)
    fitted = fit_filter(lesson, job.method)
    assert fitted.hit_curve
    fitted = replace(
        fitted,
        hit_curve=replace(fitted.hit_curve, hit=study.hit_in_words),
        name=job.name or job.output.stem,
        model_name=info.name,
        model_sha256=info.sha256,
        fitted_on=f"{len(paths):,} images of {job.log.name}{_of_matcher(log, job.matcher)}, on {now()[:10]}",
    )
    cautions = [f"Not used ({count:,}): {reason}." for reason, count in log.unused.items()]
    notes, estimated = list(log.notes), int(measures[SCALE_ESTIMATED].sum())
    if estimated:
        cautions.append(estimates_in_words(estimated, len(paths)))
    else:
        notes.append(estimates_in_words(0, len(paths)))
    if not peers.has_nist():
        notes.append(peers.NFIQ2_LEFT_OUT)
    elif not with_nfiq2:
        notes.append("NFIQ 2 is left out of the rivals, since it would more than double the time. You can ask for it.")
    findings = wording.describe(study, held_out, fitted, cautions, notes)
    write_filter(job.output, fitted)
    watcher.show(findings)
    if held_out:
        watcher.details(lambda: figures.browsing(study, held_out, lesson, job.method))
    return failures
