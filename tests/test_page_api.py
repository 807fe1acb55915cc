import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from helpers import says

from tram_eval.page import build
from tram_eval.page.widget import EXAMPLE


@pytest.fixture(scope="module")
def client():
    page = build()
    _, url, _ = page.launch(server_name="127.0.0.1", prevent_thread_lock=True, quiet=True)
    yield Client(url, verbose=False)
    page.close()


def compute(client, rows):
    table = {"headers": ["predictions", "references"], "data": rows}
    return client.predict(table, api_name="/compute")


def test_the_example(client):
    assert compute(client, EXAMPLE) == {"accuracy": 2 / 3}


def test_an_empty_prediction_is_unanswered(client):
    rows = [[*says("A"), "A"], ["", "B"], [None, "B"], [*says("C"), "C"], ["", ""]]
    assert compute(client, rows) == {"accuracy": 0.5}


def test_an_empty_reference_is_an_error(client):
    with pytest.raises(AppError, match=r"Row 0 .* is missing"):
        compute(client, [[*says("A"), ""]])
