"""The `evaluate` metric, and the names that tram_accuracy.py offers."""

import json
import logging
import os
import re
import socket
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from typing import Any

import datasets
import evaluate  # Not `from evaluate import Metric`: the loader would take that class for ours.

from tram_eval.core.answer import Answer
from tram_eval.core.extractors import MultipleChoiceAccuracy, extract_answer, extractor_named
from tram_eval.core.inputs import show
from tram_eval.core.problems import refuse_keywords
from tram_eval.core.result import score_rows, second_opinion
from tram_eval.core.rows import Rows

__all__ = ["Answer", "MultipleChoiceAccuracy", "TRAMAccuracy", "extract_answer"]

_DESCRIPTION = """\
Accuracy on multiple-choice questions, where the chosen option is read from a free-text response.
Made for the TRAM temporal-reasoning benchmark, and fit for any multiple-choice benchmark.
"""

_INPUTS = """
Args:
    predictions: the responses. None, NaN and empty text are unanswered, and so wrong.
    references: the right letters. A label, an option's text or "A. Monday" will also do.
    reference_as: what every reference is: "letter", "label", "text", "index0" or "index1".
    return_average: False gives "accuracy" as a list of 0 and 1.
    extractor: "strict", "cascade" or "robust". None takes the configuration's.
    options: for each row, its option texts in letter order.
    prompts: for each row, its prompt. It gives the options, and is taken off an echo.
    groups: for each row, a name. Adds "groups" and "macro_accuracy".
    labels: the labels that the model saw, such as "1234": one string, or an entry for each row.
    multiple: True allows several options, for all rows or for each. It and labels need "robust".
    return_details: True adds "n", "correct", "unanswered", "stderr", "confidence_interval"
        (Wilson, 95%), "doubtful", "accuracy_range", "signature", and for each row its
        "answers", "rules" and "doubts".

Examples:
    >>> metric = TRAMAccuracy()
    >>> responses = [f"The final answer is ({letter})." for letter in "ABC"]
    >>> metric.compute(predictions=responses, references=["A", "B", "D"])
    {'accuracy': 0.6666666666666666}
    >>> metric.compute(predictions=responses, references=["A", "B", "D"], return_average=False)
    {'accuracy': [1, 1, 0]}
"""

_CITATION = """\
@misc{wang2024tram,
  title = {{TRAM}: Benchmarking Temporal Reasoning for Large Language Models},
  author = {Wang, Yuqing and Zhao, Yun},
  year = {2024},
  note = {arXiv:2310.00835}
}
@misc{abbood2025tram,
  title = {{TRAM} Accuracy},
  author = {Abbood, Auss},
  year = {2025},
  url = {https://huggingface.co/spaces/aauss/tram_accuracy}
}
"""

_LOAD_KEYWORDS = (
    *("keep_in_memory", "cache_dir", "num_process", "process_id", "seed", "experiment_id"),
    *("hash", "max_concurrent_cache_files", "timeout"),
)
_NO_EXPERIMENT = "default_experiment"
_ABOUT_ROWS = ("options", "groups", "labels", "multiple", "prompts", "reference_as")
_COLUMNS = ("predictions", "references", *_ABOUT_ROWS)


def _launched_job(ranks: int) -> str:
    """A name that all ranks of a torchrun, accelerate, DeepSpeed or srun job share, or nothing."""
    told = os.environ.get
    if told("MASTER_PORT") and told("WORLD_SIZE") == str(ranks):
        host = told("MASTER_ADDR", "localhost")
        # Machines that share a cache may each use their own loopback address and the same port.
        is_loopback = host in ("localhost", "::1") or host.startswith("127.")
        return f"-{socket.gethostname() if is_loopback else host}-{told('MASTER_PORT')}"
    if told("SLURM_STEP_ID") and told("SLURM_NTASKS") == str(ranks):
        return f"-{told('SLURM_JOB_ID')}-{told('SLURM_STEP_ID')}"
    return ""


def _as_lines(rows: Rows) -> Iterator[str]:
    """Each row as JSON, for another rank."""
    for at in range(len(rows)):
        columns = [column[at : at + 1] for column in rows.columns.values()]
        yield json.dumps([*columns, list(rows.kinds)])


def _from_lines(lines: Iterable[list[Any]]) -> Rows:
    rows = Rows()
    for line in lines:
        row = Rows(*line)
        # JSON has no tuples and no sets.
        row.describe(row.options, None, row.labels, row.multiple, row.prompts)
        row.kinds = set(row.kinds)
        rows.check_fit(row)
        rows.extend(row)
    return rows


class TRAMAccuracy(evaluate.Metric):
    """Multiple-choice accuracy. The configuration names the extractor; the default is strict."""

    # Pending rows stay in memory, not in evaluate's Arrow file. That file reorders rows, turns
    # bad values into strings, loses rows on failure and takes most of the time.

    def __init__(self, config_name: str | None = None, **kwargs: Any) -> None:
        if "extractor" in kwargs:
            raise ValueError(
                "load() does not take extractor=. Name the extractor as the configuration: "
                f"evaluate.load(path, {show(kwargs['extractor'])})."
            )
        refuse_keywords(kwargs, _LOAD_KEYWORDS)
        self._extractor = "strict" if config_name in (None, "default") else str(config_name)
        extractor_named(self._extractor)
        self._pending = Rows()
        self._warned: set[str] = set()
        self._lock = threading.Lock()
        super().__init__(config_name, **kwargs)
        self._may_advise = config_name in (None, "default")
        self._round = 0
        self._job = self.experiment_id
        # A given id stands alone, since nodes may spell the launcher's address differently.
        if self._job == _NO_EXPERIMENT:
            self._job += re.sub(r"[^\w.-]", "_", _launched_job(self.num_process))
        if self.num_process > 1 and self._job == _NO_EXPERIMENT:
            raise ValueError(
                "Jobs that share a cache could mix their rows. Give load() an experiment_id that "
                "all ranks of this job share, and no other job has."
            )

    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description=_DESCRIPTION,
            citation=_CITATION,
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": text, "references": text}),
            reference_urls=["https://arxiv.org/abs/2310.00835"],
        )

    def _feature_names(self) -> list[str]:
        """The keywords that `evaluate.combine` passes on from `add` and `add_batch`.

        It drops all others in silence, and fails on a name that its caller did not give. So the
        names are those of the call at hand, which only its frame shows.
        """
        caller = sys._getframe(1).f_locals
        is_combined = isinstance(caller.get("self"), evaluate.CombinedEvaluations)
        given = caller["kwargs"] if is_combined else {}
        ours = [name for name in given if name in _ABOUT_ROWS or f"{name}s" in _ABOUT_ROWS]
        return [*super()._feature_names(), *ours]

    def __len__(self) -> int:
        return len(self._pending)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _lock=threading.Lock())

    def add(
        self,
        *,
        options: Any = None,
        labels: Any = None,
        multiple: Any = False,
        reference_as: str | None = None,
        **row: Any,
    ) -> None:
        """Add a `prediction` and `reference`, with any `group`, `prompt` and named keywords."""
        # `evaluate.combine` passes one row under the plural names.
        columns = {name.removesuffix("s") + "s": [value] for name, value in row.items()}
        known = ("prediction", "reference", "group", "prompt", "options", "labels", "multiple")
        refuse_keywords(
            (name for name in row if name.removesuffix("s") not in known), (*known, "reference_as")
        )
        if len(columns) < len(row) or not {"predictions", "references"} <= columns.keys():
            raise ValueError("add() takes one prediction and one reference. Give each once.")
        if columns.get("groups", [""])[0] is None:
            del columns["groups"]
        columns |= {"options": [options], "labels": [labels], "multiple": [multiple]}
        self.add_batch(reference_as=reference_as, **columns)

    def add_batch(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        options: Any = None,
        groups: Any = None,
        labels: Any = None,
        multiple: Any = False,
        prompts: Any = None,
        reference_as: str | None = None,
        **unknown: Any,
    ) -> None:
        """Add rows for a later `compute`. A call that fails adds nothing."""
        refuse_keywords(unknown, _COLUMNS)
        given = (options, groups, labels, multiple, prompts, reference_as)
        about = dict(zip(_ABOUT_ROWS, given, strict=True))
        rows = Rows.checked(predictions, references, **about)
        rows.check(None)  # `compute` may name another extractor.
        with self._lock:
            self._pending.check_fit(rows)
            self._pending.extend(rows)

    def compute(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        return_average: bool = True,
        extractor: str | None = None,
        options: Any = None,
        groups: Any = None,
        labels: Any = None,
        multiple: Any = False,
        prompts: Any = None,
        reference_as: str | None = None,
        return_details: bool = False,
        **unknown: Any,
    ) -> dict[str, Any] | None:
        """Score the pending rows, then this call's own. A call that fails changes nothing.

        In a call with no rows of its own, the other columns describe the pending rows. Ranks other
        than 0 of a distributed run get None.
        """
        refuse_keywords(unknown, (*_COLUMNS, "return_average", "extractor", "return_details"))
        is_default = extractor is None
        extractor = self._extractor if extractor is None else extractor
        extractor_named(extractor)
        given = (options, groups, labels, multiple, prompts, reference_as)
        about = dict(zip(_ABOUT_ROWS, given, strict=True))
        own = None
        if predictions is not None or references is not None:
            own = Rows.checked(predictions, references, **about)
            own.check(extractor)
        with self._lock:
            about_pending = about if own is None else {}
            rows = self._pending.described(**about_pending)
            rows.check(extractor, of=" of those added earlier")
            if rows and own:
                rows.check_fit(own)
                rows.extend(own)
            elif own:
                rows = own
            if self.num_process > 1:
                rows = self._gather(rows, extractor)
            if rows and is_default and self._may_advise:
                self._may_advise = False
                if advice := second_opinion(rows):
                    self._warn_once("unanswered under strict", advice)
            result = None
            if rows:
                warn = self._warn_once
                result = score_rows(rows, extractor, return_average, return_details, warn)
            self._pending = Rows()
            self._round += 1
        if result is None and self.process_id == 0:
            raise ValueError("There are no rows. Pass predictions and references, or add() some.")
        return result

    def _warn_once(self, kind: str, warning: str) -> None:
        """A training loop calls `compute` at every step."""
        if kind not in self._warned:
            self._warned.add(kind)
            logging.getLogger("tram_accuracy").warning(warning)

    def _gather(self, rows: Rows, extractor: str) -> Rows:
        """Bring every rank's rows to rank 0, through evaluate's own files and locks."""
        # The last line gives an idle rank something to send, and shows a rank that died writing.
        sent = [*_as_lines(rows), "null"]
        experiment = self.experiment_id
        # The round number keeps a fast rank's next rows out of this round.
        self.info.experiment_id = f"{self._job}-round{self._round}"
        try:
            super().add_batch(predictions=sent, references=[""] * len(sent))
            handed_over = self.cache_file_name
            received = super().compute()
            # Wait for rank 0 to take the rows: a new object counts rounds anew, and reuses files.
            deadline = time.monotonic() + self.timeout
            while self.process_id and os.path.exists(handed_over) and time.monotonic() < deadline:
                time.sleep(0.05)
        except (ValueError, OSError, StopIteration) as error:
            raise ValueError(
                f"Not all {self.num_process} ranks reached compute() within {self.timeout} s and "
                "handed over their rows. Every rank must call it, with rows or without; for slow "
                f"ranks, raise timeout= in load(). The cause: {error}"
            ) from error
        finally:
            self.info.experiment_id = experiment
            for lock in (self.filelock, self.rendez_vous_lock, *(self.filelocks or ())):
                if lock is not None:
                    lock.release(force=True)
            self.__dict__.update(writer=None, filelock=None, filelocks=None, rendez_vous_lock=None)
        if received and received["ended"] != self.num_process:
            raise ValueError(
                f"Only {received['ended']} of {self.num_process} ranks handed over all their rows: "
                "one quit early. Run the evaluation again."
            )
        gathered = _from_lines(received["rows"] if received else ())
        gathered.check(extractor)
        return gathered

    def _compute(self, *, predictions: Iterable[str], references: Any) -> dict[str, Any]:
        """Hand `_gather` what the ranks sent. evaluate calls this on rank 0, while they wait."""
        lines = list(map(json.loads, predictions))
        return {"rows": list(filter(None, lines)), "ended": lines.count(None)}
