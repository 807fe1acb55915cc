"""`prompts` with no data, against a server on loopback."""

from types import SimpleNamespace

import pytest
from helpers import cli, on_loopback, reply_with
from tram_files import prompts, write_zips

from tram_eval.tram import download


@pytest.fixture
def host(tmp_path, monkeypatch):
    host = SimpleNamespace(zips=write_zips(tmp_path / "zips"), asked=[], send=reply_with)
    ids = {
        path.stem.removesuffix("_mcq"): download.blob_id(path.read_bytes())
        for path in host.zips.iterdir()
    }
    monkeypatch.setattr(download, "BLOB_IDS", ids)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")

    def answer(handler):
        host.asked.append(handler.path)
        host.send(handler, (host.zips / handler.path[1:]).read_bytes())

    with on_loopback(answer) as address:
        monkeypatch.setenv("TRAM_DATA_URL", address)
        yield host


def test_each_zip_is_fetched_once(host):
    assert "Downloading: nli_mcq.zip" in cli("prompts", "--task", "nli").stderr
    assert host.asked == ["/nli_mcq.zip"]
    assert prompts() == prompts() == prompts(host.zips)
    assert len(host.asked) == 10


def test_a_damaged_copy_is_fetched_again(host):
    rows = prompts("--task", "ordering")
    (download.cache_folder() / "ordering.zip").write_bytes(b"PK")
    assert (prompts("--task", "ordering"), len(host.asked)) == (rows, 2)


@pytest.mark.parametrize(
    ("send", "cause"),
    [
        (lambda handler, _: reply_with(handler, b"gone", 404), "HTTP Error 404"),
        (
            lambda handler, body: reply_with(handler, body[:99], length=len(body)),
            "cut off after 99",
        ),
        (lambda handler, _: reply_with(handler, b"<html>Log in</html>"), "its id differs"),
        (lambda handler, _: None, "closed connection"),
    ],
)
def test_a_failure_leaves_nothing_and_says_how_to_fetch_by_hand(host, tmp_path, send, cause):
    host.send = send
    error = cli("prompts", "-o", tmp_path / "prompts.jsonl", exit_code=1).stderr
    assert cause in error
    assert (
        f"by hand from https://github.com/EternityYW/TRAM-Benchmark/tree/{download.COMMIT}" in error
    )
    assert not [*download.cache_folder().iterdir(), *tmp_path.glob("prompts*")]


def test_the_ids_of_the_official_files(shared):
    for task in ("ambiguity_resolution", "arithmetic", "causality", "duration", "frequency"):
        assert (
            download.blob_id((shared / f"tram/{task}.zip").read_bytes()) == download.BLOB_IDS[task]
        )
