import base64
import json
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from typer.testing import CliRunner

from tram_eval.cli import app


def says(letters):
    return [f"The final answer is ({letter})." for letter in letters]


def run_python(*args, **kwargs):
    done = subprocess.run([sys.executable, *args], capture_output=True, text=True, **kwargs)
    assert done.returncode == 0, done.stderr
    return done.stdout


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_run(path, responses, references=None, **columns):
    columns = {"id": range(len(responses)), "response": responses} | columns
    columns["reference"] = references or "A" * len(responses)
    rows = zip(*columns.values(), strict=True)
    return write_lines(path, [dict(zip(columns, row, strict=True)) for row in rows])


def unpacked(folder, target):
    """A copy of a folder of inputs. Binary files are stored in Base64, as a Space refuses them."""
    copy = shutil.copytree(folder, target)
    for path in copy.glob("**/*.base64"):
        path.with_suffix("").write_bytes(base64.b64decode(path.read_bytes()))
        path.unlink()
    return copy


def cli(*args, stdin=None, exit_code=0):
    result = CliRunner().invoke(app, list(map(str, args)), input=stdin, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def assert_case(case, stops):
    """`stops` has a part of the error for each case that must stop, by its name."""
    if case["name"] in stops:
        assert case["error"]
        assert stops[case["name"]] in cli(*case["args"], exit_code=1).stderr
        return
    result = json.loads(cli(*case["args"], "--format", "json").stdout)
    by_run = {run["name"]: run["accuracy"] for run in result.get("runs", ())}
    assert (by_run or result["accuracy"]) == case["accuracy"]


def counts(report):
    return report.correct, report.wrong, report.unanswered


@contextmanager
def on_loopback(answer):
    """Serve `answer(handler)`, and give the address."""

    class Handler(BaseHTTPRequestHandler):
        do_GET = do_POST = answer

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def reply_with(handler, body, status=200, length=None):
    handler.send_response(status)
    handler.send_header("Content-Type", "application/json")
    handler.send_header("Content-Length", str(length or len(body)))
    handler.end_headers()
    handler.wfile.write(body)
