"""The languages whose words are known. English is read in every response."""

from tram_eval.core.robust.languages.arabic import ARABIC
from tram_eval.core.robust.languages.bengali import BENGALI
from tram_eval.core.robust.languages.chinese import CHINESE
from tram_eval.core.robust.languages.dutch import DUTCH
from tram_eval.core.robust.languages.english import ENGLISH
from tram_eval.core.robust.languages.french import FRENCH
from tram_eval.core.robust.languages.german import GERMAN
from tram_eval.core.robust.languages.greek import GREEK
from tram_eval.core.robust.languages.hebrew import HEBREW
from tram_eval.core.robust.languages.hindi import HINDI
from tram_eval.core.robust.languages.indonesian import INDONESIAN
from tram_eval.core.robust.languages.italian import ITALIAN
from tram_eval.core.robust.languages.japanese import JAPANESE
from tram_eval.core.robust.languages.korean import KOREAN
from tram_eval.core.robust.languages.persian import PERSIAN
from tram_eval.core.robust.languages.polish import POLISH
from tram_eval.core.robust.languages.portuguese import PORTUGUESE
from tram_eval.core.robust.languages.russian import RUSSIAN
from tram_eval.core.robust.languages.spanish import SPANISH
from tram_eval.core.robust.languages.swahili import SWAHILI
from tram_eval.core.robust.languages.thai import THAI
from tram_eval.core.robust.languages.turkish import TURKISH
from tram_eval.core.robust.languages.ukrainian import UKRAINIAN
from tram_eval.core.robust.languages.vietnamese import VIETNAMESE
from tram_eval.core.robust.languages.yoruba import YORUBA

LANGUAGES = (
    ENGLISH,
    ARABIC,
    BENGALI,
    CHINESE,
    DUTCH,
    FRENCH,
    GERMAN,
    GREEK,
    HEBREW,
    HINDI,
    INDONESIAN,
    ITALIAN,
    JAPANESE,
    KOREAN,
    PERSIAN,
    POLISH,
    PORTUGUESE,
    RUSSIAN,
    SPANISH,
    SWAHILI,
    THAI,
    TURKISH,
    UKRAINIAN,
    VIETNAMESE,
    YORUBA,
)
