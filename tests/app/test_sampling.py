async def test_a_corpus_too_large_for_memory_opens_on_a_sample(drive, cli, tmp_path, monkeypatch):
    path = tmp_path / "big.txt"
    path.write_text("".join(f"owl number {n % 1000} hunts\n" for n in range(150_000)))
    monkeypatch.setattr("lexiscope.corpus.sampling.memory_limit", lambda: 40 * 10**6)
    async with drive(str(path), pane="corpus") as user:
        assert "corpus a sample of big.txt" in user.lines[0]
        assert "too large for memory: this is a sample of 1MB" in user.text
        assert user.app.workspace.input_paths == [path]
        (command, _), screen = await user.copied_commands(), user.text
    (stats,) = cli(*command, "--json").rows
    assert 1_000_000 <= stats["bytes"] < 1_010_000
    assert f"{stats['tokens']:,} tokens" in screen
