import gzip
import json
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

# Set before evaluate and gradio are imported: tests reach no network and no user's cache.
_CACHE = tempfile.TemporaryDirectory(prefix="tram-tests-")
os.environ.update(
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    HF_HUB_DISABLE_TELEMETRY="1",
    GRADIO_ANALYTICS_ENABLED="False",
    HF_HOME=_CACHE.name,
    TRAM_DATA_URL="none:",
    NO_PROXY="127.0.0.1,localhost",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def shared(root):
    data = root.parent / "shared" / "data"
    if not data.is_dir():
        pytest.skip("../shared/data is absent")
    return data


@pytest.fixture(scope="session")
def responses(shared):
    with gzip.open(shared / "responses.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


@pytest.fixture(scope="session")
def all_responses(shared):
    """Those in every language, and of current models too."""
    rows = []
    for path in sorted(shared.glob("*responses*.jsonl.gz")):
        with gzip.open(path) as lines:
            rows += map(json.loads, lines)
    return rows


@pytest.fixture
def metric():
    from tram_accuracy import TRAMAccuracy

    return TRAMAccuracy()


@pytest.fixture
def misleading(root, tmp_path, monkeypatch):
    """Work in a copy of the files that are easy to score wrongly, made for this project."""
    from helpers import unpacked

    folder = unpacked(root / "tests/reading/inputs/misleading", tmp_path / "files")
    monkeypatch.chdir(folder)
    return folder


def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "served", "shared"} & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.slow)
