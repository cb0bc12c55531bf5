import functools
import inspect
import json

import pytest

import lexiscope as lx


@pytest.fixture(scope="session")
def lecture():
    return lx.BPE.train(lx.Corpus.read("low"), merges=9, level="char")


@pytest.fixture(scope="session")
def source_code():
    return inspect.getsource(inspect) + inspect.getsource(json.decoder)


@pytest.fixture(scope="session")
def sample(source_code):
    """Prose, code and several scripts."""
    speech = lx.Corpus.read("sotu").files[-1].text()
    return speech + source_code + "γάτα किताब 中文字 книга ﬁve  m² é 한글 👩‍👩‍👧 2024\n" * 20


@pytest.fixture(scope="session")
def trained(sample):
    return lx.BPE.train(lx.Corpus.from_text(sample), 1500, special_tokens=["<|endoftext|>"])


@pytest.fixture(scope="session")
def published():
    """Our reading and Hugging Face's of a tokenizer on the hub."""
    tokenizers = pytest.importorskip("tokenizers")
    from huggingface_hub import try_to_load_from_cache

    @functools.cache
    def both(name):
        try:
            ours = lx.load(name, lx.BPE)
        except lx.InputError as error:
            if "Hugging Face gave no" not in str(error):
                raise
            return None
        return ours, tokenizers.Tokenizer.from_file(try_to_load_from_cache(name, "tokenizer.json"))

    return lambda name: both(name) or pytest.skip(f"cannot download {name}")
