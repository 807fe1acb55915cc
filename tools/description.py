"""Hatch calls this for the package's description: the README, without the Space's settings."""

from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class Description(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        readme = Path(self.root, "README.md").read_text(encoding="utf-8")
        _, _, text = readme.split("---\n", maxsplit=2)
        metadata["readme"] = {"content-type": "text/markdown", "text": text.lstrip()}
