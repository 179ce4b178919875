"""Results as plain data, whole but without the rows. docs/studies.md describes the format."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from mlfs.errors import InputError
from mlfs.selection.method import plain
from mlfs.study.cells import Cell, CellId
from mlfs.study.entries import saved_method
from mlfs.study.facts import DataFacts
from mlfs.study.results import Results
from mlfs.study.settings import settings_entry, settings_from
from mlfs.study.splitting import Splitting
from mlfs.study.study_facts import StudyFacts

FORMAT = 2


def record_of(results: Results) -> dict[str, Any]:
    study = results.study
    return {
        "format": FORMAT,
        "fingerprint": study.fingerprint,
        "settings": settings_entry(study.settings),
        "data": [
            {item.name: plain(getattr(facts, item.name)) for item in fields(facts)}
            for facts in study.facts
        ],
        "methods": {method.name: method.entry for method in study.methods},
        "splits": {name: plain(found._asdict()) for name, found in results._splittings.items()},
        "notes": results.notes,
        "versions": dict(results.versions),
        "cells": [[*id, cell.to_dict()] for id, cell in sorted(results._cells.items())],
    }


def holds_all_of(new: Mapping[str, Any], old: Mapping[str, Any]) -> bool:
    """Whether a record is of the same study as another, and has all of its numbers.

    The fingerprint alone cannot tell: a user's code, or ours, may have changed under its name.
    """

    def numbers(record: Mapping[str, Any]) -> set[str]:
        return {
            repr([id, cell["ranking"], metric, values])
            for *id, cell in record["cells"]
            for metric, values in cell.get("metrics", {}).items()
        }

    return new["fingerprint"] == old["fingerprint"] and numbers(new) >= numbers(old)


def results_from(record: Mapping[str, Any]) -> Results:
    try:
        if record["format"] > FORMAT:
            raise InputError("These results were written by a later release. Update mlfs.")
        study = StudyFacts(
            tuple(DataFacts(**facts) for facts in record["data"]),
            tuple(saved_method(entry, name) for name, entry in record["methods"].items()),
            settings_from(record["settings"]),
        )
        cells = {CellId(*id): Cell.from_dict(cell) for *id, cell in record["cells"]}
        splittings = {name: Splitting(**found) for name, found in record["splits"].items()}
        return Results(study, cells, splittings, record["notes"], record["versions"])
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"The saved results are damaged: {error!r}.") from error
