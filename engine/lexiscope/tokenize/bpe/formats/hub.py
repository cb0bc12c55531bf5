"""Tokenizers by their Hugging Face name, such as `openai-community/gpt2`."""

from pathlib import Path

from lexiscope.errors import InputError
from lexiscope.tokenize.bpe.formats import huggingface
from lexiscope.tokenize.bpe.model import BPE

_FILE = "tokenizer.json"


def read(name: str) -> BPE:
    """Only the tokenizer's file is fetched, and only once: later calls find it on disk."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, _FILE)
        path = cached if isinstance(cached, str) else hf_hub_download(name, _FILE)
    except Exception as error:  # the client's errors have no common root
        raise InputError(
            f"{name} is not a file here, and Hugging Face gave no {_FILE} for it "
            f"({type(error).__name__}). Check the name, your connection and `hf auth login`."
        ) from error
    return huggingface.read(Path(path), name)
