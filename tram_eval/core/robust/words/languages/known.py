"""The languages whose words are known. English is read in every response."""

from tram_eval.core.robust.words.languages.arabic import ARABIC
from tram_eval.core.robust.words.languages.bengali import BENGALI
from tram_eval.core.robust.words.languages.chinese import CHINESE
from tram_eval.core.robust.words.languages.dutch import DUTCH
from tram_eval.core.robust.words.languages.english import ENGLISH
from tram_eval.core.robust.words.languages.french import FRENCH
from tram_eval.core.robust.words.languages.german import GERMAN
from tram_eval.core.robust.words.languages.greek import GREEK
from tram_eval.core.robust.words.languages.hebrew import HEBREW
from tram_eval.core.robust.words.languages.hindi import HINDI
from tram_eval.core.robust.words.languages.indonesian import INDONESIAN
from tram_eval.core.robust.words.languages.italian import ITALIAN
from tram_eval.core.robust.words.languages.japanese import JAPANESE
from tram_eval.core.robust.words.languages.korean import KOREAN
from tram_eval.core.robust.words.languages.language import Language
from tram_eval.core.robust.words.languages.persian import PERSIAN
from tram_eval.core.robust.words.languages.polish import POLISH
from tram_eval.core.robust.words.languages.portuguese import PORTUGUESE
from tram_eval.core.robust.words.languages.russian import RUSSIAN
from tram_eval.core.robust.words.languages.spanish import SPANISH
from tram_eval.core.robust.words.languages.swahili import SWAHILI
from tram_eval.core.robust.words.languages.thai import THAI
from tram_eval.core.robust.words.languages.turkish import TURKISH
from tram_eval.core.robust.words.languages.ukrainian import UKRAINIAN
from tram_eval.core.robust.words.languages.vietnamese import VIETNAMESE
from tram_eval.core.robust.words.languages.yoruba import YORUBA

_TABLES = (
    *(ENGLISH, ARABIC, BENGALI, CHINESE, DUTCH, FRENCH, GERMAN),
    *(GREEK, HEBREW, HINDI, INDONESIAN, ITALIAN, JAPANESE, KOREAN),
    *(PERSIAN, POLISH, PORTUGUESE, RUSSIAN, SPANISH, SWAHILI, THAI),
    *(TURKISH, UKRAINIAN, VIETNAMESE, YORUBA),
)
LANGUAGES = tuple(map(Language, _TABLES))
BASE_LANGUAGE = LANGUAGES[0]
