"""The robust extractor. Other code uses it only through the names below."""

from tram_eval.core.robust.certainty import is_only_choice
from tram_eval.core.robust.question import USUAL_ORDERS, count_of, texts_of, without_own_labels
from tram_eval.core.robust.reader import has_run_on, read_after_prompt, read_robust
from tram_eval.core.robust.reply import Aside, Trace, TracedCandidate
from tram_eval.core.robust.text.reasoning import closes_reasoning, opens_reasoning
from tram_eval.core.robust.words.languages import LANGUAGES
from tram_eval.core.robust.wrappings import unwrapped
