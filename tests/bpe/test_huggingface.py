import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.corpus.files import TextFile
from lexiscope.corpus.spans import Block
from lexiscope.tokenize.bpe.splits import SPLITS
from naive_bpe import AWKWARD, any_text, awkward_text

hf = pytest.importorskip("tokenizers")
pre = hf.pre_tokenizers

PUBLISHED = [
    "openai-community/gpt2",
    "FacebookAI/roberta-base",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
]
TAIL = r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
HEAD = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}"
ADDED = ["<s>", "</s>", "<mask>", "<tool>", "Word", "  "]
with_added = st.lists(st.sampled_from(AWKWARD + ADDED * 3), max_size=30).map("".join)


def splitting(*patterns):
    cuts = [pre.Split(hf.Regex(pattern), "isolated") for pattern in patterns]
    return pre.Sequence([*cuts, pre.ByteLevel(add_prefix_space=False, use_regex=False)])


def shaped(shape, trained, folder):
    """A file with a published family's parts, put together by Hugging Face's own library."""
    trained.save(folder / "base.json")
    model = json.loads((folder / "base.json").read_bytes())["model"]
    vocab, merges = model["vocab"], list(map(tuple, model["merges"]))
    if shape == "llama3":
        merges = merges[:700] + merges[800:]  # leaves tokens that only a lookup finds
    theirs = hf.Tokenizer(hf.models.BPE(vocab, merges, ignore_merges=shape == "llama3"))
    theirs.decoder = hf.decoders.ByteLevel()
    theirs.pre_tokenizer = {
        "llama3": splitting(HEAD + "{1,3}" + TAIL),
        "qwen": splitting(HEAD + TAIL),
        "patterns": splitting(r"\p{N}{1,2}", r"[一-龥]+|\s+$", r" ?\p{L}+"),
        "digits": pre.Sequence([pre.Digits(), pre.ByteLevel(add_prefix_space=False)]),
        "prefix": pre.ByteLevel(add_prefix_space=True),
    }[shape]
    if shape == "qwen":
        theirs.normalizer = hf.normalizers.NFC()
    if shape == "prefix":
        theirs.normalizer = hf.normalizers.Sequence(
            [hf.normalizers.NFKC(), hf.normalizers.Lowercase()]
        )
    theirs.add_special_tokens(["<s>", "</s>", hf.AddedToken("<mask>", lstrip=True, special=True)])
    theirs.add_tokens(
        [
            hf.AddedToken("<tool>", normalized=False, rstrip=True),
            hf.AddedToken("Word", single_word=True),
        ]
    )
    theirs.post_processor = hf.processors.TemplateProcessing(
        single="<s> $A", special_tokens=[("<s>", theirs.token_to_id("<s>"))]
    )
    theirs.save(str(folder / "shaped.json"))
    return lx.load(folder / "shaped.json"), theirs


@pytest.fixture(scope="module", params=["llama3", "qwen", "patterns", "digits", "prefix"])
def family(request, trained, tmp_path_factory):
    return shaped(request.param, trained, tmp_path_factory.mktemp("family"))


def assert_same(ours, theirs, text):
    assert ours.encode(text, special=True, template=True) == theirs.encode(text).ids
    theirs.encode_special_tokens = True
    plain = theirs.encode(text, add_special_tokens=False).ids
    theirs.encode_special_tokens = False
    assert ours.encode(text) == ours.encode_block(Block.of_texts([text])).ids.tolist() == plain


@pytest.mark.parametrize("name", PUBLISHED)
@given(first=with_added, second=any_text)
def test_published_files_on_generated_text(published, name, first, second):
    assert_same(*published(name), first + second + "<|endoftext|>" + first)


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_files_on_real_text(published, name, source_code, shared_data):
    ours, theirs = published(name)
    paths = sorted((shared_data / "languages").rglob("*.gz"))
    texts = [source_code, *(TextFile.at(path).text(exact=True)[:20_000] for path in paths)]
    expected = theirs.encode_batch_fast(texts, add_special_tokens=False)
    assert [ours.encode(text) for text in texts] == [encoding.ids for encoding in expected]


@given(awkward_text)
def test_offsets_equal_gpt2s(published, text):
    ours, theirs = published(PUBLISHED[0])
    assert ours.offsets(text) == theirs.encode(text).offsets


def test_a_published_file_is_cut_down_continued_and_written(published, tmp_path, sample):
    roberta, _ = published(PUBLISHED[1])
    longer = roberta.continued(lx.Corpus.from_text("γάτα " * 9), merges=5)
    assert longer.token_bytes[: roberta.size] == roberta.token_bytes
    assert longer.tokens(" γάτα") == [" γάτα"]
    for ours in (longer, roberta.truncated(1000)):
        ours.save(tmp_path / "t.json")
        assert_same(
            ours, hf.Tokenizer.from_file(str(tmp_path / "t.json")), sample[-9000:] + " <mask>"
        )


@settings(max_examples=100)
@given(text=with_added)
def test_families_on_generated_text(family, text):
    assert_same(*family, text)
    ours, _ = family
    offsets = ours.offsets(text, special=True)
    assert len(offsets) == len(ours.encode(text, special=True))
    assert all(0 <= start < end <= len(text) for start, end in offsets)


def test_families_survive_both_formats(family, sample, tmp_path):
    ours, theirs = family
    text = sample[:9000] + sample[-9000:] + " <mask> Word<tool> "
    ours.save(tmp_path / "t.lxs")
    again = lx.load(tmp_path / "t.lxs")
    assert_same(again, theirs, text)
    again.save(tmp_path / "t.json")
    assert_same(ours, hf.Tokenizer.from_file(str(tmp_path / "t.json")), text)


def test_the_big_families_get_compiled_splits(trained, tmp_path):
    for shape in ("llama3", "qwen"):
        assert shaped(shape, trained, tmp_path)[0].pipeline.split_label == shape


def test_offsets_under_nfc(trained, tmp_path):
    ours, _ = shaped("qwen", trained, tmp_path)
    text = "e\u0301 <s>t"
    assert ours.decode(ours.encode(text)) == "é <s>t"
    assert sorted(set(ours.offsets(text, special=True))) == [(0, 2), (2, 3), (3, 6), (6, 7)]


@pytest.mark.parametrize("split", SPLITS)
def test_what_we_train_gives_our_ids_there(split, sample, tmp_path):
    ours = lx.BPE.train(lx.Corpus.from_text(sample), 900, split=split, special_tokens=["<|e nd|>"])
    ours = ours.with_tokens(["in", "of the", "книга"], special=False)
    ours.save(tmp_path / "t.json")
    theirs = hf.Tokenizer.from_file(str(tmp_path / "t.json"))
    for text in (sample[-30_000:], "".join(AWKWARD * 2), "a<|e nd|>b\n   "):
        assert_same(ours, theirs, text)
        assert theirs.decode(ours.encode(text)) == text


@pytest.mark.parametrize(
    ("place", "value", "named"),
    [
        ("normalizer", {"type": "BertNormalizer"}, "BertNormalizer"),
        ("pre_tokenizer", {"type": "Metaspace"}, "Metaspace"),
        ("pre_tokenizer", None, "ByteLevel"),
        ("post_processor", {"type": "Novel"}, "Novel"),
        ("decoder", {"type": "Fuse"}, "Fuse"),
        ("truncation", {"max_length": 3}, "truncation"),
        ("model.type", "WordPiece", "WordPiece"),
        ("model.dropout", 0.1, "dropout"),
        ("model.byte_fallback", True, "byte_fallback"),
        ("model.merges", [["no", "such"]], "not a sound"),
        ("model.vocab", {"a": 10**12}, "ids must be|out of order"),
        ("model.vocab", [], "not a sound"),
    ],
)
def test_other_parts_are_refused_by_name(place, value, named, trained, tmp_path):
    trained.save(tmp_path / "t.json")
    document = json.loads((tmp_path / "t.json").read_bytes())
    (document["model"] if "." in place else document)[place.split(".")[-1]] = value
    (tmp_path / "t.json").write_text(json.dumps(document))
    with pytest.raises(lx.InputError, match=named):
        lx.load(tmp_path / "t.json")
