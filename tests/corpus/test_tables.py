import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.corpus import files

TEXTS = ["Owls hunt, at night", 'She said "café"; we left']
JSONL = "".join(json.dumps({"id": i, "text": text}) + "\n" for i, text in enumerate(TEXTS))
CSV = 'id,text\n0,"Owls hunt, at night"\n1,"She said ""café""; we left"\n'
SEMICOLONS = 'id;Text \n0;Owls hunt, at night\n1;"She said ""café""; we left"\n'


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(lx.Corpus.read(tmp_path / name, **options).sequences())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", JSONL),
        ("a.json.gz", gzip.compress(JSONL.encode())),
        ("piped", "\n" + JSONL.replace("\n", "\r\n\r\n") + '{"text": null}'),
        ("array.json", json.dumps([{"text": text} for text in TEXTS], indent=1)),
        ("a.csv", CSV),
        ("piped", CSV),
        ("A.CSV", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("joined.csv", CSV.replace("\n1,", "\nid,text\n,\n\n1,")),
        ("titled.csv", "Notes, 2026\n\n" + CSV),
        ("a.csv", "Text\n" + CSV),
        ("a.csv", "text,export,of,2026\n" + CSV),
        ("a.csv", "Kind,text,2026\n\n" + CSV),
        ("a.csv", "text,export,2026\n" + CSV.replace("\n", ",\n")),
        ("a.csv", 'Kind,text,2026\ntext\nOwls hunt, at night\n"She said ""café""; we left"'),
        ("a.csv", "sep=;\n" + SEMICOLONS),
        ("a.csv", "Owl notes;\n;\n" + SEMICOLONS),
        ("one.csv", 'text\nOwls hunt, at night\n"She said ""café""; we left"'),
        ("a.tsv", f"text\tid\n{TEXTS[0]}\t0\n{TEXTS[1]}\t1\n".encode("utf-16")),
    ],
)
def test_tables_as_people_save_them_give_the_text_column(tmp_path, name, content):
    assert read(tmp_path, name, content) == TEXTS


def test_data_that_spells_the_columns_name_is_no_header(tmp_path):
    table = "id,kind,text\n1,text,\n2,text,owls\n"
    assert read(tmp_path, "a.csv", table) == ["owls"]
    assert read(tmp_path, "a.csv", 'id,text\n1,"plain\ntext\nhere"\n') == ["plain", "text", "here"]


@pytest.mark.parametrize("last", ['So "we" did', 'Bye"'])
def test_quotation_marks_in_a_data_sets_tsv_stay_text(tmp_path, last):
    lines = ['"Stop, he said', "and left", last]
    assert read(tmp_path, "a.tsv", "text\tid\n" + "".join(f"{s}\t1\n" for s in lines)) == lines


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "Notes\nid,body\n1,owls\n", "columns are 'id', 'body'.*--column"),
        ("a.tsv", "id\tbody\n1\towls, bats, cats\n2\tvoles\n", "columns are 'id', 'body'\\."),
        ("a.csv", "Notes, May\nid;body\n1;owls\n2;a, b, c\n", "columns are 'id', 'body'\\."),
        ("a.jsonl", '{"id": 1, "body": "owls"}', "line 1, .*columns are 'id', 'body'"),
        ("a.csv", "id,text\n1,owls\n2,hunt, at night\n", "line 3.*more cells"),
        ("a.csv", 'id,text\n1,"owls\n2,hunt\n', "line 2.*quotes"),
        ("a.csv", "id,type,body\n1,image,owl\n2,text,hi\n3,text,ho\n", "'id', 'type', 'body'"),
        ("a.json", '[{"body": "owls"}]', "columns are 'body'"),
        ("a.csv", "text,text\nowls,hunt\n", "two columns"),
        ("a.jsonl", JSONL + '{"text": "cut', "line 3: this is not JSON"),
        ("a.jsonl", JSONL + '{"text": 5}', "line 3.*not a string"),
        ("a.jsonl", JSONL + '{"text": "\\ud83d"}', "line 3.*surrogate"),
        ("a.jsonl", "[" * 100_000, "too deep"),
        ("a.csv", "id,text\n", "is empty"),
    ],
    ids=lambda value: value[:30],
)
def test_an_ambiguous_table_names_the_cause(tmp_path, name, content, cause):
    with pytest.raises(lx.InputError, match=cause):
        read(tmp_path, name, content)


def test_a_column_by_name_or_the_file_as_it_is(tmp_path, cli):
    assert read(tmp_path, "a.txt", "id,body\n1,owls\n", column="body") == ["owls"]
    assert read(tmp_path, "a.csv", CSV, plain=True) == CSV.splitlines()
    assert read(tmp_path, "a.txt", CSV) == CSV.splitlines()
    assert read(tmp_path, "prose", "text, and more\n") == ["text, and more"]
    assert cli("stats", "-", "--column", "id", "--json", stdin=CSV).rows[0]["documents"] == 2


@given(st.lists(st.text('ab é,;"\n\\{', min_size=1), min_size=1), st.sampled_from(",;\t"))
def test_each_record_is_a_document(tmp_path, monkeypatch, texts, delimiter):
    monkeypatch.setattr(files, "CHUNK_BYTES", 16)
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    (tmp_path / "a.csv").write_bytes(table.getvalue().encode())
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    for name in ("a.csv", "a.jsonl"):
        assert list(lx.Corpus.read(tmp_path / name).documents()) == texts
