"""Run lighteval on questions of our own, and keep its details files as the tests' fixtures.

It needs lighteval 0.13.0, litellm 1.77 and xxhash 3. A loopback server gives scripted replies, and
distilgpt2 answers the task that also needs log-likelihoods.
"""

import base64
import json
import os
import re
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # Else its import goes to the network.

from lighteval.logging.evaluation_tracker import EvaluationTracker
from lighteval.metrics.metrics import Metrics
from lighteval.models.endpoints.litellm_model import LiteLLMModelConfig
from lighteval.models.transformers.transformers_model import TransformersModelConfig
from lighteval.pipeline import ParallelismManager, Pipeline, PipelineParameters
from lighteval.tasks.lighteval_task import LightevalTaskConfig
from lighteval.tasks.registry import Registry
from lighteval.tasks.requests import Doc

FIXTURES = Path(__file__).parents[1] / "tests/reading/inputs/lighteval"
DATA = Path("questions")
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday"]
# For each split, the day that is asked about and the reply. The next day is always right.
REPLIES = {
    "validation": {"Sunday": "Answer: A", "Monday": "[[The answer is D. Or is it?]]It is Tuesday."},
    "test": {"Tuesday": "Answer: D", "Wednesday": "Answer: D"},
}


def _doc(line: dict[str, Any], task_name: str) -> Doc:
    options = "\n".join(f"{letter}) {day}" for letter, day in zip("ABCD", DAYS, strict=True))
    query = f"Which day follows {line['day']}?\n\n{options}"
    return Doc(task_name=task_name, query=query, choices=list("ABCD"), gold_index=line["gold"])


def _task(name: str, splits: list[str], *metrics: Any) -> Any:
    return LightevalTaskConfig(
        name=name,
        prompt_function=_doc,
        hf_repo=str(DATA),
        hf_subset="default",
        evaluation_splits=splits,
        metrics=list(metrics),
        generation_size=8,
        stop_sequence=[],
    )


TASKS = [
    _task("two_splits", list(REPLIES), Metrics.gpqa_instruct_metric),
    _task("both_metrics", ["test"], Metrics.loglikelihood_acc, Metrics.gpqa_instruct_metric),
]


class _Server(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        [day] = re.findall(r"follows (\w+)", request)
        reply = (REPLIES["validation"] | REPLIES["test"])[day]
        choice = {"index": 0, "message": {"role": "assistant", "content": reply}}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [choice | {"finish_reason": "stop"}]}).encode())


def _write_questions() -> None:
    DATA.mkdir()
    for split, replies in REPLIES.items():
        golds = {day: ["Sunday", *DAYS].index(day) for day in replies}
        lines = (json.dumps({"day": day, "gold": gold}) for day, gold in golds.items())
        (DATA / f"{split}.jsonl").write_text("\n".join(lines))


def _run(task: str, model: Any) -> None:
    parameters = PipelineParameters(
        launcher_type=ParallelismManager.NONE,
        reasoning_tags=[("[[", "]]")],
    )
    tracker = EvaluationTracker(output_dir=task, save_details=True)
    pipeline = Pipeline(task, parameters, tracker, model_config=model)
    pipeline.model._cache = None  # It fails on ids that start again in each split.
    pipeline.evaluate()
    pipeline.save_and_push_results()
    [details] = Path(task).glob("details/**/*.parquet")
    (FIXTURES / f"{task}.parquet.base64").write_bytes(base64.encodebytes(details.read_bytes()))


def main() -> None:
    # Some of lighteval's own tasks download files as they are imported.
    Registry.load_all_task_configs = lambda **_: {task.name: task for task in TASKS}
    with tempfile.TemporaryDirectory() as folder, HTTPServer(("127.0.0.1", 0), _Server) as server:
        os.chdir(folder)
        _write_questions()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        scripted = LiteLLMModelConfig(
            model_name="openai/scripted",
            base_url=f"http://127.0.0.1:{server.server_port}",
            api_key="none",
            max_model_length=1000,
            cache_dir=folder,
        )
        _run("two_splits", scripted)
        tiny = TransformersModelConfig(
            model_name="distilbert/distilgpt2", batch_size=1, cache_dir=folder
        )
        _run("both_metrics", tiny)


if __name__ == "__main__":
    main()
