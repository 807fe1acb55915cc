"""The table of layouts. To add one, add its file and its line."""

from collections.abc import Sequence
from typing import Any

from tram_eval.reading.files import File
from tram_eval.reading.logs import (
    batches,
    evalscope,
    helm,
    inspect_ai,
    lighteval,
    lm_eval,
    lmms_eval,
    nemo_gym,
    opencompass,
    promptfoo,
    vlmevalkit,
)
from tram_eval.reading.logs.layout import Layout

# Of two that fit a file equally, the earlier is taken.
LAYOUTS: Sequence[type[Layout]] = (
    lm_eval.LmEval,
    lmms_eval.LmmsEval,
    lighteval.Lighteval,
    inspect_ai.Inspect,
    evalscope.EvalScope,
    helm.Helm,
    nemo_gym.NemoGym,
    promptfoo.Promptfoo,
    opencompass.OpenCompass,
    vlmevalkit.VlmEvalKit,
    batches.Gemini,
    batches.Batches,
)


def recognise(items: Sequence[Any], file: File) -> Layout:
    """By most of a file's first batch, since any one record may be a failure or a stray."""
    records = [item for item in items if isinstance(item, dict)]
    counts = {each: sum(map(each.fits, records)) for each in LAYOUTS}
    best = max(counts, key=counts.__getitem__)
    return (best if 2 * counts[best] >= len(records) else Layout)(file)
