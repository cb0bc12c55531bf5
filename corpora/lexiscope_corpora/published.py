"""What others have published. It is listed in `published.toml`, and downloaded on first use."""

import tomllib
from pathlib import Path

from lexiscope_corpora.entry import Download, Entry

_LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _entries(kind: str) -> dict[str, Entry]:
    return {
        name: Entry(
            name,
            facts["summary"],
            facts["credit"],
            downloads=tuple(Download(**download) for download in facts["downloads"]),
        )
        for name, facts in _LISTED.items()
        if facts["kind"] == kind
    }


PUBLISHED_CORPORA, SETS, PRETRAINED = map(_entries, ("corpus", "set", "vectors"))
