import gzip
import struct
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.loading import is_model_file

ROWS = "the 0.5 -1.25 3e-2\ngröße 1 2.0 -0.125\n. . . 0.0 0.75 9\n"
MATRIX = np.float32([[0.5, -1.25, 0.03], [1, 2, -0.125], [0, 0.75, 9]])


@pytest.fixture
def load(tmp_path):
    def from_content(content, **options):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return lx.load(tmp_path / "file", lx.Vectors, **options)

    return from_content


@pytest.fixture(scope="module")
def trained():
    corpus = lx.Corpus.from_text("die große straße ist groß\nwo ist die straße")
    return lx.Vectors.train(corpus, "fasttext", dim=4, buckets=300, threads=1)


@pytest.fixture(scope="module")
def samples(trained, tmp_path_factory):
    folder, plain = tmp_path_factory.mktemp("samples"), lx.Vectors.of(trained.words, trained.matrix)
    for name, model in {"text.vec": plain, "plain.bin": plain, "fasttext.bin": trained}.items():
        model.save(folder / name)
    return {path.name: path for path in folder.iterdir()}


@pytest.mark.parametrize("header", ["", "3 3\n"])
@pytest.mark.parametrize(
    "resave",
    [
        str.encode,
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: "\n" + text.replace("\n", " \r\n\r\n").rstrip(),
        lambda text: text.replace("\n", "\r"),
    ],
)
def test_text_however_it_was_saved(load, header, resave):
    vectors = load(resave(header + ROWS))
    assert vectors.words == ["the", "größe", ". . ."]
    assert np.array_equal(vectors.matrix, MATRIX)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ROWS + "cat 1 2\n", "line 4: expected a word and 3 numbers"),
        (ROWS + "cat 0.5 1 2 3\n", "line 4"),
        ("4 3\n" + ROWS + "cat 1 nan 2\n", "line 5"),
        (ROWS + "cat 1 1e99 2\n", "too large"),
        ("99999999999 3\n" + ROWS, "claims 99999999999 words, and holds 3"),
        ("3 99999999999\n" + ROWS, "no size"),
        (b"99999999999 2\ncat " + bytes(8), "cut short"),
        (b"1 2\ncat " + bytes(8) + b"dog " + bytes(8), "goes on"),
        (b"1 1\ncat " + struct.pack("<f", np.nan), "NaN"),
        (gzip.compress(ROWS.encode() * 90_000)[:-20], "damaged"),
    ],
    ids=lambda value: repr(value[-20:]),
)
def test_a_faulty_file_is_refused(load, content, message):
    with pytest.raises(lx.InputError, match=message):
        load(content)


@pytest.mark.parametrize("text", ["1 2\nbuckle my shoe\n", "sun sunlight 50.0\n", "In 1999 2000\n"])
def test_text_with_numbers_in_it_is_still_a_corpus(tmp_path, text):
    (tmp_path / "notes").write_text(text)
    assert not is_model_file(tmp_path / "notes")


@pytest.mark.parametrize("ending", [".vec", ".bin"])
@pytest.mark.parametrize("shape", [(3000, 100), (2, 4096), (5, 1)])
def test_round_trips(tmp_path, ending, shape):
    chance = np.random.default_rng(0)
    matrix = chance.normal(size=shape) * 10.0 ** chance.integers(-9, 6, (shape[0], 1))
    vectors = lx.Vectors.of([f"é{n}" for n in range(shape[0])], matrix)
    vectors.save(tmp_path / f"v{ending}")
    back = lx.load(tmp_path / f"v{ending}")
    assert back.words == vectors.words
    assert (abs(back.matrix - vectors.matrix).max(1) <= abs(matrix).max(1) * 1e-7).all()


@pytest.mark.parametrize("name", ["text.vec", "plain.bin", "fasttext.bin"])
def test_the_first_words_alone(samples, trained, name):
    vectors = lx.load(samples[name], first=2)
    assert vectors.words == trained.words[:2]
    np.testing.assert_allclose(vectors.matrix, trained.matrix[:2], atol=1e-6)
    with pytest.raises(lx.SettingError, match="--first"):
        lx.load(samples[name], first=0)


def test_subwords_survive_each_conversion_and_are_mapped(samples, trained, tmp_path):
    lx.load(samples["fasttext.bin"]).save(tmp_path / "v.lxs")
    mapped = lx.load(tmp_path / "v.lxs")
    assert not mapped.matrix.flags.owndata
    assert not mapped.matrix.flags.writeable
    assert np.array_equal(mapped["größe"], trained["größe"])


def test_a_word_with_a_space_is_not_exported(load, tmp_path):
    with pytest.raises(lx.SettingError, match="white space"):
        load(ROWS).save(tmp_path / "v.vec")


@settings(max_examples=300)
@given(
    name=st.sampled_from(["text.vec", "plain.bin", "fasttext.bin"]),
    edits=st.lists(
        st.tuples(st.integers(0, 260), st.binary(max_size=4), st.integers(0, 4)), max_size=3
    ),
    length=st.none() | st.integers(0, 6000),
)
def test_a_mangled_file_gives_sound_vectors_or_our_own_error(samples, load, name, edits, length):
    content = bytearray(samples[name].read_bytes()[:length])
    for place, new, replaced in edits:
        content[place : place + replaced] = new
    with suppress(lx.LexiscopeError):
        vectors = load(content)
        assert len(vectors.words) == len(vectors.matrix)
        assert np.isfinite(vectors.matrix).all()
        vectors.similar("größe")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("word2vec/ctool-sotu.bin", {"binary": True}),
        ("word2vec/ctool-sotu.txt", {}),
        ("word2vec/euclidean_vectors.bin", {"binary": True}),
        ("word2vec/word2vec_pre_kv_c", {}),
        ("glove/test_glove.txt", {"no_header": True}),
        ("fasttext/crime-and-punishment.vec", {}),
    ],
)
def test_other_tools_files_read_as_in_gensim(shared_data, name, options):
    ours = lx.load(shared_data / "formats" / name)
    assert len(ours.similar(ours.words[1])) == 10
    keyed = pytest.importorskip("gensim.models").KeyedVectors
    theirs = keyed.load_word2vec_format(shared_data / "formats" / name, **options)
    assert ours.words == theirs.index_to_key
    assert np.array_equal(ours.matrix, theirs.vectors)


def test_a_bin_gives_the_vectors_that_fasttext_wrote_beside_it(shared_data):
    stem = shared_data / "formats" / "fasttext" / "crime-and-punishment"
    binary, text = (lx.load(stem.with_suffix(ending)) for ending in (".bin", ".vec"))
    assert binary.words == text.words
    np.testing.assert_allclose(binary.matrix, text.matrix, atol=1e-4)


@pytest.mark.parametrize("name", ["crime-and-punishment.bin", "lee_fasttext_new.bin", "ours"])
def test_unseen_words_get_fasttexts_own_vectors(shared_data, samples, name):
    path = samples["fasttext.bin"] if name == "ours" else shared_data / "formats/fasttext" / name
    ours, theirs = lx.load(path), pytest.importorskip("fasttext").load_model(str(path))
    for word in ["größe", "straßen", "taaaasty", "Transformerify", "日本語", *ours.words[:20]]:
        if theirs.get_word_vector(word).any():
            np.testing.assert_allclose(ours[word], theirs.get_word_vector(word), atol=1e-6)


def test_gensim_loads_what_we_write(samples, trained):
    models = pytest.importorskip("gensim.models")
    for theirs in (
        models.KeyedVectors.load_word2vec_format(samples["text.vec"]),
        models.KeyedVectors.load_word2vec_format(samples["plain.bin"], binary=True),
        models.fasttext.load_facebook_vectors(str(samples["fasttext.bin"])),
    ):
        assert theirs.index_to_key == trained.words
        np.testing.assert_allclose(theirs.vectors, trained.matrix, atol=1e-6)
    np.testing.assert_allclose(theirs["größe"], trained["größe"], atol=1e-6)


def test_text_has_nine_digits_of_the_largest_number_and_no_spare_zeros(tmp_path):
    rows = [[0.5, -0.25, 0], [100, -1e-9, 1 / 1024], [2**29, -20, 0.4], [2**-60, 0, -(2**-70)]]
    lx.Vectors.of("abcd", rows).save(tmp_path / "v.vec")
    assert (tmp_path / "v.vec").read_text().splitlines()[1:] == [
        "a 0.5 -0.25 0",
        "b 100 0 0.000977",
        "c 536870912 -20 0",
        "d 0.000000000000000000867362 0 -0.000000000000000000000847",
    ]
