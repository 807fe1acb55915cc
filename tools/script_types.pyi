# The wheel holds this as tram_accuracy-stubs, since a lone module cannot have a py.typed.

from tram_eval.core.answer import Answer
from tram_eval.core.extractors import MultipleChoiceAccuracy, extract_answer
from tram_eval.core.metric import TRAMAccuracy

__all__ = ["Answer", "MultipleChoiceAccuracy", "TRAMAccuracy", "extract_answer"]
__version__: str
