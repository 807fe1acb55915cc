"""A client for an OpenAI-compatible API, which sends a key only where it belongs."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from tram_eval.errors import UsageError

_OPENAI = re.compile(r"https://(?:\w+\.)?api\.openai\.com(?::443)?(?:/.*)?")


@contextmanager
def _without_openai_settings() -> Iterator[None]:
    """The SDK would send the key, the organisation and more from these, to any address."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


def new_client(base_url: str | None, key_name: str | None) -> Any:
    try:
        import openai
    except ImportError:
        raise UsageError(
            'It needs the openai SDK. In the clone, run: pip install ".[review]"'
        ) from None

    own_url = os.environ.get("OPENAI_BASE_URL", "").rstrip("/")
    url = (base_url or "").rstrip("/")
    is_trusted = url in ("", own_url) or _OPENAI.fullmatch(url)
    key = None
    if key_name:
        key = os.environ.get(key_name)
    elif is_trusted:
        key = os.environ.get("OPENAI_API_KEY")
    if not key and key_name:
        raise UsageError("The variable that --api-key-env names is not set.")
    if not key and not (url or own_url):
        raise UsageError("Set OPENAI_API_KEY, or name a server of your own with --base-url.")
    try:
        with nullcontext() if is_trusted else _without_openai_settings():
            # The SDK wants a key even for a server that takes none.
            return openai.AsyncOpenAI(api_key=key or "none", base_url=base_url)
    except Exception:  # Its HTTP library's own error, whose text may hold a password.
        raise UsageError(
            "The base URL is not valid. Give one like http://127.0.0.1:8000/v1."
        ) from None
