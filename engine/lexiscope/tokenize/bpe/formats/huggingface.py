"""Hugging Face's `tokenizer.json`, for byte-level BPE.

A part that is not implemented here is refused by name: a file is never encoded differently.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lexiscope.corpus.files import TextFile
from lexiscope.errors import InputError, SettingError, require
from lexiscope.storage.atomic import PathLike, write_atomically
from lexiscope.tokenize.bpe import splits
from lexiscope.tokenize.bpe.added import AddedToken
from lexiscope.tokenize.bpe.alphabet import BYTE_ORDER, STAND_INS
from lexiscope.tokenize.bpe.merges import MAX_TOKENS, MergeTable
from lexiscope.tokenize.bpe.model import BPE
from lexiscope.tokenize.bpe.pipeline import NORMALIZERS, Pipeline
from lexiscope.tokenize.bpe.template import Part, Template
from lexiscope.tokenize.vocabulary import Vocabulary

_TO_BYTES = dict(zip(map(ord, STAND_INS), BYTE_ORDER, strict=True))
_TO_STAND_INS = dict(zip(BYTE_ORDER, STAND_INS, strict=True))
_STAND_INS = frozenset(STAND_INS)
_GPT2 = splits.SPLITS["gpt2"].pattern
_FLAGS = ("special", "single_word", "lstrip", "rstrip", "normalized")


def read(path: Path, name: str | None = None) -> BPE:
    text = TextFile.at(path).text()
    try:
        return _parse(json.loads(text), name or path.name)
    except NotImplementedError as part:
        raise InputError(
            f"{name or path} has {part}, which Lexiscope does not implement. "
            "It reads byte-level BPE tokenizers, such as GPT-2's."
        ) from None
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(
            f"{name or path} is not a sound tokenizer.json: {fault}. Copy it again."
        ) from None


def write(bpe: BPE, path: PathLike) -> None:
    require(
        bpe.level == "byte",
        "A tokenizer.json cannot hold this char-level tokenizer's </w>. Save it as .lxs.",
    )
    keys = [token.decode("latin-1").translate(_TO_STAND_INS) for token in bpe.token_bytes]
    for token in bpe.pipeline.added:
        if not token.ordinary:
            keys[token.id] = token.content
    vocab = {key: number for number, key in enumerate(keys) if key}
    for number, key in enumerate(keys):
        if key and vocab[key] != number:
            raise SettingError(
                f"A tokenizer.json cannot hold two tokens spelled {key!r}. Save it as .lxs."
            )
    pairs = zip(bpe.table.left.tolist(), bpe.table.right.tolist(), strict=True)
    normalizers = [{"type": name} for name in bpe.pipeline.normalizers]
    document = {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": [
            {key: value for key, value in asdict(token).items() if key != "ordinary"}
            for token in bpe.pipeline.added
        ],
        "normalizer": _sequence(normalizers, "normalizers"),
        "pre_tokenizer": _sequence(_pre_tokenizers(bpe.pipeline), "pretokenizers"),
        "post_processor": bpe.template.part,
        "decoder": _byte_level(False, True),
        "model": {
            "type": "BPE",
            "ignore_merges": bpe.whole_pieces,
            "vocab": vocab,
            "merges": [[keys[left], keys[right]] for left, right in pairs],
        },
    }
    with write_atomically(path) as file:
        file.write(json.dumps(document, ensure_ascii=False).encode())


def _parse(document: Part, name: str) -> BPE:
    model = document["model"]
    _refuse_unknown(document)
    normalizers = tuple(part["type"] for part in _flat(document.get("normalizer"), "normalizers"))
    for normalizer in normalizers:
        _refuse(normalizer not in NORMALIZERS, f"the normalizer {normalizer}")
    patterns, prefix_space = _patterns(list(_flat(document.get("pre_tokenizer"), "pretokenizers")))
    vocab: dict[str, int] = model["vocab"]
    _refuse(model.get("unk_token") and not vocab.keys() >= _STAND_INS, "an unk_token for bytes")
    added = tuple(_added_tokens(document.get("added_tokens") or [], vocab))
    template = Template(document.get("post_processor"))
    spellings = _spellings(vocab, added)
    if not all(0 <= i < len(spellings) for i in template.ids + template.before):
        raise ValueError("its post_processor names a token that is not there")
    return BPE(
        spellings,
        _merges(model["merges"], vocab),
        Pipeline(patterns, normalizers, added, prefix_space),
        whole_pieces=bool(model.get("ignore_merges")),
        template=template,
        origin={"source": name},
    )


def _refuse(condition: object, part: str) -> None:
    if condition:
        raise NotImplementedError(part)


def _refuse_unknown(document: Part) -> None:
    model = document["model"]
    kind = model.get("type", "BPE" if "merges" in model else "WordPiece or Unigram")
    _refuse(kind != "BPE", f"a {kind} model")
    for option in ("dropout", "continuing_subword_prefix", "end_of_word_suffix", "byte_fallback"):
        _refuse(model.get(option), f"the model option {option}")
    for option in ("truncation", "padding"):
        _refuse(document.get(option), f"a {option} setting")
    for part in _flat(document.get("decoder"), "decoders"):
        _refuse(part["type"] != "ByteLevel", f"the decoder {part['type']}")


def _flat(part: Part | None, key: str) -> Iterator[Part]:
    if part and part["type"] == "Sequence":
        for inner in part[key]:
            yield from _flat(inner, key)
    elif part:
        yield part


def _sequence(parts: list[Part], key: str) -> Part | None:
    return {"type": "Sequence", key: parts} if len(parts) > 1 else next(iter(parts), None)


def _patterns(parts: list[Part]) -> tuple[tuple[str, ...], bool]:
    """The split patterns, and whether a text gets a space in front."""
    byte_level = bool(parts) and parts[-1]["type"] == "ByteLevel"
    patterns = [_pattern(part) for part in parts[: len(parts) - byte_level]]
    _refuse(not byte_level, "a pre_tokenizer that does not end in ByteLevel")
    prefix_space = bool(parts[-1]["add_prefix_space"])
    _refuse(prefix_space and patterns, "add_prefix_space after another pre_tokenizer")
    return (*patterns, *[_GPT2] * parts[-1].get("use_regex", True)), prefix_space


def _pattern(part: Part) -> str:
    if part["type"] == "Digits":
        return splits.DIGITS.pattern if part["individual_digits"] else r"\p{N}+"
    _refuse(part["type"] != "Split", f"the pre_tokenizer {part['type']}")
    given = part["pattern"]
    literal = "".join(f"\\x{ord(c):02x}" if c.isascii() else c for c in given.get("String", ""))
    pattern = splits.checked(literal or given["Regex"])
    # Where a pattern matches all of any text, keeping its matches is the same as isolating them.
    keeps_all = splits.split_name(pattern) in splits.SPLITS and part["invert"]
    isolates = part["behavior"] == "Isolated" or (part["behavior"] == "Removed" and keeps_all)
    _refuse(not isolates, f"a Split with the behavior {part['behavior']}")
    return pattern


def _pre_tokenizers(pipeline: Pipeline) -> list[Part]:
    built_in = pipeline.patterns[-1:] == (_GPT2,)
    parts: list[Part] = [
        {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
        for pattern in pipeline.patterns[: len(pipeline.patterns) - built_in]
    ]
    return [*parts, _byte_level(pipeline.prefix_space, built_in)]


def _byte_level(prefix_space: bool, use_regex: bool) -> Part:
    options = {"add_prefix_space": prefix_space, "trim_offsets": False, "use_regex": use_regex}
    return {"type": "ByteLevel", **options}


def _added_tokens(entries: list[Part], vocab: dict[str, int]) -> Iterator[AddedToken]:
    following = len(vocab)
    for entry in entries:
        content = entry["content"]
        # Hugging Face numbers these afresh as it reads them, whatever the file says.
        number = vocab.get(content, following)
        following = max(following, number + 1)
        _refuse(number != entry["id"], f"the added token {content!r} under an id out of order")
        _refuse(not content.encode(), "an empty added token")
        ordinary = content in vocab and _STAND_INS.issuperset(content)
        flags = {flag: bool(entry.get(flag)) for flag in _FLAGS}
        yield AddedToken(number, content, ordinary=ordinary, **flags)


def _spellings(vocab: dict[str, int], added: tuple[AddedToken, ...]) -> Vocabulary:
    literal = {token.content: token.id for token in added if not token.ordinary}
    numbers = list((vocab | literal).values())
    if len(set(numbers)) < len(numbers) or not 0 <= min(numbers) <= max(numbers) < MAX_TOKENS:
        raise ValueError(f"its ids must be distinct, and below {MAX_TOKENS:,}")
    spelled = [b""] * (max(numbers) + 1)
    for key, number in (vocab | literal).items():
        if key in literal:
            spelled[number] = key.encode()
        elif key and _STAND_INS.issuperset(key):
            spelled[number] = key.translate(_TO_BYTES).encode("latin-1")
        else:
            raise ValueError(f"the token {key[:40]!r} is not spelled in bytes")
    return Vocabulary.of(spelled)


def _merges(entries: list[Any], vocab: dict[str, int]) -> MergeTable:
    if len(entries) > MAX_TOKENS:
        raise ValueError(f"it has over {MAX_TOKENS:,} merges")
    pairs = (entry.split(" ") if isinstance(entry, str) else entry for entry in entries)
    return MergeTable.of(pairs, vocab)
