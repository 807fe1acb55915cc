"""Accents and other marks on letters."""

import unicodedata

from reader_cases import CASES, DAYS

from tram_eval.core.extractors import extract_answer


def read(response, options=DAYS, **more):
    return extract_answer(response, "robust", options, **more)


def test_composition_changes_no_answer():
    for letter, asked in CASES:
        apart = unicodedata.normalize("NFD", asked["response"])
        if apart != asked["response"]:
            answer, usual = read(**asked | {"response": apart}), read(**asked)
            assert answer.letter == letter
            evidence = [
                text[slice(*each.span or (0, 0))]
                for text, each in ((apart, answer), (asked["response"], usual))
            ]
            assert evidence[0] == unicodedata.normalize("NFD", evidence[1])
    assert read("The answer is Bogotá.", ["Lima", "Bogota\u0301"]).letter == "B"


def test_maltese_keeps_its_letters():
    for response in ("Ġunju", "ĠUNJU", "It-tweġiba hija **Ġunju**."):
        assert read(response, ["Mejju", "Ġunju", "unju"]).letter == "B"
