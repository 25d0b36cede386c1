"""Fetches Tesseract and its models, once for all homes."""

from functools import cache
from pathlib import Path

from indexer.analysis.entities import ModelUnavailable
from portal.services import downloads
from portal.services.home import SetupError


@cache
def fetched() -> Path:
    try:
        return downloads.programs(["tesseract ==5.5.3"])
    except SetupError as error:
        raise ModelUnavailable(str(error)) from error
