"""Commands that turn text into token ids, and back."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import lexiscope as lx
from lexiscope.errors import require
from lexiscope.storage.atomic import check_output
from lexiscope_tui.cli.options import (
    READING,
    Cluster,
    Encoding,
    FileName,
    Files,
    FileSplit,
    Json,
    Reading,
    Threads,
    TokenizerFile,
    joining,
)
from lexiscope_tui.cli.output import print_rows, print_text, reporting


def encode(
    tokenizer: TokenizerFile,
    /,
    *file: Files,
    output: Annotated[FileName | None, Parameter(alias="-o")] = None,
    separator: str | None = None,
    special: bool = False,
    template: bool = False,
    offsets: bool = False,
    subwords: bool = False,
    split: FileSplit = None,
    reading: Reading = READING,
    threads: Threads = None,
    cluster: Cluster = None,
    json: Json = False,
) -> None:
    """Turn each document into token ids, exactly as it is. With --unit, each sequence.

    Example: lexiscope encode tokenizer.json notes/ -o ids.npy

    Parameters
    ----------
    output
        Write all the ids to this .npy file.
    separator
        A token to put between documents, such as <|endoftext|>.
    special
        Read special tokens in the text as tokens, not as plain text.
    template
        Add the tokens that the tokenizer's file puts round a text, such as <s> and </s>.
    offsets
        Add the first character of each token, and the one after its last.
    subwords
        Print the text with @@ wherever a word is cut, as subword-nmt does.
    """
    model, text = lx.load(tokenizer, lx.Tokenizer, split=split), reading.text(*file)
    if output is not None:
        require(Path(output).suffix.lower() == ".npy", "Ids are written as .npy. Use that ending.")
        check_output(output, [*text.paths, tokenizer])
    require(
        not (offsets or subwords) or not (output or separator or template),
        "--offsets and --subwords go with none of --output, --separator and --template.",
    )
    with joining(cluster, threads) as client, reporting(bar=output is not None) as progress:
        documents = lx.encode_documents(
            model,
            text,
            separator=separator,
            special=special,
            template=template,
            threads=threads,
            progress=progress,
            cluster=client,
        )
        if output is not None:
            progress.note(f"Saved {output}: {documents.save(output):,} ids.")
            if reading.unit not in (None, "file") and not (separator or template):
                progress.note("Nothing marks where each sequence ends. --separator would.")
        elif subwords:
            bpe = lx.load(tokenizer, lx.BPE, split=split)
            for document in documents.texts():
                print_text(bpe.subwords(document), end="" if document.endswith("\n") else "\n")
        else:
            columns = ["ids", "tokens", *(["starts", "ends"] if offsets else [])]
            rows = documents.rows(offsets)
            if sys.stdout.isatty() and not json:
                by_token = (token for row in rows for token in zip(*row, strict=True))
                print_rows([name[:-1] for name in columns], by_token, json, tokens=["token"])
            else:
                print_rows(columns, rows, json)


def decode(
    tokenizer: TokenizerFile,
    file: FileName = "-",
    /,
    *,
    lines: bool = False,
    split: FileSplit = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Turn ids back into text: at byte level, exactly the text that was encoded.

    Example: lexiscope decode tokenizer.json ids.npy

    Parameters
    ----------
    file
        A .npy file, what encode printed, or ids with spaces or commas between.
    lines
        End each row of ids with a newline, as after encode --unit line.
    """
    from lexiscope.tokenize.id_files import decode_rows, read_ids

    model = lx.load(tokenizer, lx.Tokenizer, split=split)
    require(file != "-" or not sys.stdin.isatty(), "Name a file of ids, or pipe them in.")
    for data in decode_rows(model, read_ids(file, encoding), lines):
        if sys.stdout.isatty():
            print_text(data.decode(errors="backslashreplace"), end="")
        else:
            sys.stdout.buffer.write(data)
