"""Training byte-level BPE, and encoding with GPT-2."""

from pathlib import Path

from benchmarks.job import Figures, Job, Peer, Trial

VOCABULARY = 32_000
GPT2 = "openai-community/gpt2"
GPT2_PATTERN = r"'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
BATCH_BYTES = 1 << 16  # peers run in parallel over a batch of texts


def our_training(trial: Trial) -> Figures:
    import numba  # noqa: F401 - imports are not timed, for anyone

    import lexiscope as lx
    import lexiscope.tokenize.bpe.training

    with trial.timed():
        corpus = lx.Corpus.read(trial.data.text("train"))
        bpe = lx.BPE.train(corpus, VOCABULARY, split="gpt2", threads=trial.threads)
    return {"vocabulary": bpe.size}


def gigatoken_training(trial: Trial) -> Figures:
    import gigatoken

    with trial.timed():
        vocabulary, _ = gigatoken.train_bpe(trial.data.text("train"), VOCABULARY, [])
    return {"vocabulary": len(vocabulary)}


def rustbpe_training(trial: Trial) -> Figures:
    import rustbpe

    with trial.timed(), trial.data.text("train").open(encoding="utf-8") as lines:
        tokenizer = rustbpe.Tokenizer()
        tokenizer.train_from_iterator(lines, VOCABULARY, pattern=GPT2_PATTERN)
    return {"vocabulary": len(tokenizer.get_mergeable_ranks())}


def sentencepiece_training(trial: Trial) -> Figures:
    import sentencepiece

    with trial.timed():
        sentencepiece.SentencePieceTrainer.train(
            input=trial.data.text("train"),
            model_prefix=trial.folder / "model",
            model_type="bpe",
            vocab_size=VOCABULARY,
            byte_fallback=True,
            max_sentence_length=1 << 20,
            num_threads=trial.threads,
            minloglevel=2,
        )
    return {"vocabulary": len((trial.folder / "model.vocab").read_bytes().splitlines())}


def huggingface_training(trial: Trial) -> Figures:
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    with trial.timed():
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(
            vocab_size=VOCABULARY, initial_alphabet=alphabet, show_progress=False
        )
        tokenizer.train([str(trial.data.text("train"))], trainer)
    return {"vocabulary": tokenizer.get_vocab_size()}


def our_encoding(trial: Trial) -> Figures:
    import lexiscope as lx

    gpt2 = lx.load(GPT2, lx.BPE)
    lx.encode_documents(gpt2, lx.Corpus.from_text("Loading is not timed, for anyone.")).array()
    with trial.timed():
        corpus = lx.Corpus.read(trial.data.text("train"))
        ids = lx.encode_documents(gpt2, corpus, threads=trial.threads).array()
    return {"tokens": len(ids)}


def gigatoken_encoding(trial: Trial) -> Figures:
    import gigatoken

    gpt2 = gigatoken.Tokenizer(_gpt2_file())
    gpt2.encode_batch(["Loading is not timed, for anyone."])
    with trial.timed():
        documents = gpt2.encode_files(trial.data.text("train"))
    return {"tokens": sum(map(len, documents))}


def huggingface_encoding(trial: Trial) -> Figures:
    from tokenizers import Tokenizer

    gpt2 = Tokenizer.from_file(_gpt2_file()).compile()
    gpt2.encode("Loading is not timed, for anyone.")
    with trial.timed():
        encodings = gpt2.encode_batch(_batch(trial.data.text("train")))
    return {"tokens": sum(map(len, encodings))}


def tiktoken_encoding(trial: Trial) -> Figures:
    import json

    import tiktoken
    from tiktoken_ext.openai_public import r50k_pat_str

    vocabulary = json.loads(Path(_gpt2_file()).read_bytes())["model"]["vocab"]
    printable = [byte for byte in range(33, 256) if chr(byte).isprintable()]
    order = printable + sorted(set(range(256)) - set(printable))
    byte_of = {token: order[rank] for token, rank in vocabulary.items() if rank < 256}
    ranks = {bytes(map(byte_of.__getitem__, token)): rank for token, rank in vocabulary.items()}
    gpt2 = tiktoken.Encoding("gpt2", pat_str=r50k_pat_str, mergeable_ranks=ranks, special_tokens={})
    with trial.timed():
        texts = _batch(trial.data.text("train"))
        encodings = gpt2.encode_ordinary_batch(texts, num_threads=trial.threads)
    return {"tokens": sum(map(len, encodings))}


def _gpt2_file() -> str:
    from huggingface_hub import hf_hub_download

    return hf_hub_download(GPT2, "tokenizer.json")


def _batch(path: Path) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(iter(lambda: file.read(BATCH_BYTES) + file.readline(), ""))


JOBS = [
    Job(
        "bpe-train",
        "Train byte BPE, 32,000 tokens",
        our_training,
        [
            Peer("gigatoken", gigatoken_training, modules=["gigatoken"]),
            Peer("rustbpe", rustbpe_training, modules=["rustbpe"]),
            Peer("sentencepiece", sentencepiece_training, modules=["sentencepiece"]),
            Peer("tokenizers", huggingface_training, modules=["tokenizers==0."]),
        ],
    ),
    Job(
        "bpe-encode",
        "Encode with GPT-2, first pass",
        our_encoding,
        [
            Peer("gigatoken", gigatoken_encoding, modules=["gigatoken", "huggingface_hub"]),
            Peer("tokenizers", huggingface_encoding, modules=["tokenizers==1.", "huggingface_hub"]),
            Peer("tiktoken", tiktoken_encoding, modules=["tiktoken", "huggingface_hub"]),
        ],
    ),
]
