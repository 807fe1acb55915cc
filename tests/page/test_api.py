import gzip
import json
import re
import runpy
import shutil
import subprocess
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import gradio as gr
import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from helpers import says

from tram_eval.page import QUEUE_SIZE, build, files_tab, storage
from tram_eval.page.card import metric_card
from tram_eval.page.downloads import DOWNLOADS
from tram_eval.page.widget import EXAMPLE

RUN = b'{"id": 1, "response": "my secret: B", "reference": "B"}\n'


@pytest.fixture(scope="module")
def client(served):
    return Client(served.local_url, verbose=False)


def compute(client, rows, **choices):
    table = {"headers": ["predictions", "references"], "data": rows}
    return client.predict(table, api_name="/compute", **choices)


def test_the_example(client):
    assert compute(client, EXAMPLE) == {"accuracy": 2 / 3}
    assert list(client.view_api(return_format="dict")["named_endpoints"]) == ["/compute"]


def test_an_empty_prediction_is_unanswered(client):
    rows = [[*says("A"), "A"], ["", "B"], [None, "B"], [*says("C"), "C"], ["", ""]]
    assert compute(client, rows) == {"accuracy": 0.5}


def test_the_choices(client):
    rows = [["**B**", "B"], ["A", "B"]]
    assert compute(client, rows) == {"accuracy": 0}
    assert compute(client, rows, extractor="robust", scores="per sample") == {"accuracy": [1, 0]}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["", ""], [*says("A"), ""]], r"Row 1 .* is missing"),
        ([["A", "<b>"]], "'<b>' is not a letter"),
        ([["A", "A"]] * 5001, "at most"),
    ],
)
def test_a_bad_table_and_then_a_good_one(client, rows, message):
    with pytest.raises(AppError, match=message):
        compute(client, rows)
    assert compute(client, EXAMPLE) == {"accuracy": 2 / 3}


def test_the_headers_are_followed(client):
    def scored(headers):
        return client.predict(
            {"headers": headers, "data": [["A", *says("A")]]}, api_name="/compute"
        )

    assert scored(["references", "predictions"]) == {"accuracy": 1}
    for headers, cause in ((["gold", "text"], "headers must be"), (None, "Swap the two columns")):
        with pytest.raises(AppError, match=cause):
            scored(headers)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not on PATH")
def test_the_manuals_curl_example(served, root):
    manual = (root / "docs/page.md").read_text(encoding="utf-8")
    [script] = [each for each in re.findall(r"```sh\n(.*?)```", manual, re.S) if "curl" in each]
    script = script.replace("http://127.0.0.1:7860/", served.local_url)
    done = subprocess.run(["bash", "-e", "-c", script], capture_output=True, text=True, check=True)
    assert '{"accuracy": 1.0}' in done.stdout


def test_the_card_has_links_or_no_word_of_them(monkeypatch):
    assert not re.search(r"Method|[Mm]anual", metric_card())
    monkeypatch.setenv("SPACE_ID", "ann/tram")
    assert "[Method](https://huggingface.co/spaces/ann/tram/blob/main/docs/" in metric_card()


def test_eight_clients_at_once(served):
    together = threading.Barrier(8)

    def visit(right):
        own = Client(served.local_url, verbose=False)
        rows = [[response, "A"] for response in says("A" * right + "B" * (8 - right))]
        together.wait(60)
        return [compute(own, rows)["accuracy"] for _ in range(3)]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(visit, range(8))) == [[right / 8] * 3 for right in range(8)]


def test_a_plain_list_and_a_limit_that_counts_characters(client):
    rows = [["\n\\é" * 160_000 + says("A")[0], "A"]]
    assert client.predict(rows, api_name="/compute") == {"accuracy": 1}
    for table in ("A", ["A", "A"], {"rows": []}):
        with pytest.raises(AppError, match="must be a list of rows"):
            client.predict(table, api_name="/compute")


def test_the_cards_example_is_the_widgets():
    responses, references = map(list, zip(*EXAMPLE, strict=True))
    assert f"responses = {json.dumps(responses)}" in metric_card()
    assert f"references={json.dumps(references)}" in metric_card()


def test_the_page_does_not_start_without_its_guard(monkeypatch):
    async def unguarded(self, index, inputs):
        await gr.Blocks.preprocess_data(self, self.fns[index], inputs, None)

    monkeypatch.setattr(gr.Blocks, "process_api", unguarded)
    with pytest.raises(RuntimeError, match="guard on uploads is not in force"):
        build()


def test_spaces_finds_a_demo(root):
    assert isinstance(runpy.run_path(str(root / "app.py"))["demo"], gr.Blocks)


class Visitor:
    """Sends what the browser would, or what it would not."""

    def __init__(self, served):
        self.page, self.session = served, uuid.uuid4().hex
        self.http = httpx.Client(base_url=served.local_url + "gradio_api", timeout=60)

    def upload(self, name, content):
        return self.http.post("/upload", files={"files": (name, content)})

    def call(self, name, **by_label):
        index, event = next(
            item for item in self.page.fns.items() if name in (item[0], item[1].name)
        )
        data = [
            None if each.stateful else by_label.get(each.label, each.value) for each in event.inputs
        ]
        if name in ("score", "explained"):
            data[0] = {"own": {}, "stamp": ""}
        self.http.post(
            "/queue/join", json={"data": data, "fn_index": index, "session_hash": self.session}
        )
        lines = self.http.get(
            "/queue/data", params={"session_hash": self.session}
        ).text.splitlines()
        return "".join(line for line in lines if "process_completed" in line or '"log"' in line)

    def score(self, path):
        return self.call("score", Runs=[as_file(path)])


def as_file(path):
    return {"path": str(path), "meta": {"_type": "gradio.FileData"}}


def test_visitors_do_not_see_each_others_rows(served):
    first, second = Visitor(served), Visitor(served)
    [path] = first.upload("run.jsonl", RUN).json()
    assert "my secret" in first.score(path)
    assert "my secret" in first.call("show")
    assert "my secret" not in second.call("show")
    rows = max(
        storage.served_folder().parent.glob("private/*/0.rows"),
        key=lambda p: p.stat().st_mtime,
    )
    for private in (rows, storage.served_folder()):
        assert second.http.get(f"/file={private}").status_code == 403


def test_no_input_names_a_path_or_a_url(served, root):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    visitor = Visitor(served)
    [uploaded] = visitor.upload("run.jsonl", RUN).json()
    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/run.jsonl"
        paths = [root / "examples/model_a.jsonl", storage.served_folder(), Path(uploaded).parent]
        replies = [visitor.score(path) for path in (*paths, "-", url)]
        replies.append(visitor.call("explained", Response=as_file(url)))
        server.shutdown()
    assert all("Only an uploaded file" in reply for reply in replies)
    assert requests == []


def test_messages_and_downloads_hide_the_servers_folders(served):
    visitor = Visitor(served)
    reply = visitor.score(*visitor.upload("bad.jsonl", RUN + b"{").json())
    assert "bad.jsonl, line 2: this is not valid JSON" in reply
    assert str(storage.served_folder()) not in reply
    visitor.score(*visitor.upload("run.jsonl", RUN).json())
    downloads = [
        index
        for index, event in served.fns.items()
        if getattr(event.fn, "args", [0])[0] in DOWNLOADS
    ]
    outputs = (json.loads(visitor.call(index)[6:])["output"]["data"][0] for index in downloads)
    contents = [visitor.http.get(f"/file={each['path']}").text for each in outputs]
    assert len(contents) == 7
    assert not any("tram-accuracy-" in content for content in contents)


def test_files_are_deleted_after_the_stated_time(served):
    visitor = Visitor(served)
    [path] = visitor.upload("run.jsonl", RUN).json()
    visitor.score(path)
    storage.sweep(time.time() + 600)
    assert "my secret" in visitor.call("show")
    storage.sweep(time.time() + storage.KEPT_MINUTES * 60)
    assert list(storage.served_folder().parent.glob("*/*")) == []
    assert "have expired" in visitor.call("show")
    assert "Upload them again" in visitor.score(path)


def test_limits(served, monkeypatch):
    visitor = Visitor(served)
    bomb = gzip.compress(b"\n" * 10**7) * 30
    assert "limit of 200 MB" in visitor.score(*visitor.upload("bomb.jsonl.gz", bomb).json())
    assert (served.max_file_size, served._queue.max_size) == (storage.UPLOAD_LIMIT, QUEUE_SIZE)
    monkeypatch.setattr(served, "max_file_size", 10)
    assert visitor.upload("run.jsonl", RUN).status_code == 413


def test_slow_files_do_not_block_the_widget(served, client, monkeypatch):
    started, finish, real = threading.Semaphore(0), threading.Event(), files_tab.score_uploads

    def slow(*arguments):
        started.release()
        assert finish.wait(60)
        return real(*arguments)

    monkeypatch.setattr(files_tab, "score_uploads", slow)
    [path] = Visitor(served).upload("run.jsonl", RUN).json()
    with ThreadPoolExecutor(3) as pool:
        replies = [pool.submit(Visitor(served).score, path) for _ in range(3)]
        assert started.acquire(timeout=60)
        assert compute(client, EXAMPLE) == {"accuracy": 2 / 3}
        finish.set()
    assert all("100.0%" in reply.result() for reply in replies)
