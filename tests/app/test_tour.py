from lexiscope_tui.tour.stops import STOPS

# What the pane itself must show at each stop: the lecture's figure, wherever it has one.
SHOWN = {
    "Tokens": ["dr.│smith's│email│,│", "dr.smith@example.com│"],
    "The vocabulary": ["tokens", "types"],
    "Byte-pair encoding": ["e + s", " 9 "],
    "Words never seen": ["low│est</w>│<UNK>│o│w │est</w>"],
    "Counting bigrams": ["P(am | i) = 0.6667"],
    "The chain rule": [".667 × .667 × .500 × .500 = 0.1111", "perplexity 1.732"],
    "The zero": ["never saw “love apples”"],
    "Add one": ["P(apples | love) = 0.1667"],
    "A test set": ["= 0.002315", "all: perplexity 4.559 · 8 tokens"],
    "Interpolation": ["P(apples | i love) = 0.01667"],
    "Scoring text": ["▸ 1", "The dog is barking"],
    "Entropy": ["entropy 2.0 bits · perplexity 4.000"],
    "Longer contexts": ["1-gram mle", "sample T=1"],
    "Decoding": ["▸ strong", "top-k 3", "top-p 0.5"],
    "A neural model": ["impossible", "P(apples | love) = 0 ", "P(apples | <s> i love) = "],
    "Word vectors": ["Nearest to peace"],
    "Analogies": ["▸ her"],
}


async def test_each_stop_shows_its_lesson_and_the_end_gives_the_work_back(drive):
    assert list(SHOWN) == [stop.title for stop in STOPS]
    async with drive("fruit") as user:
        await user.press(*"I l")
        model = user.app.pane.model
        for title, wanted in SHOWN.items():
            await user.press("f8")
            pane, guide = user.text.split("Tour ")
            assert title in guide
            assert len(user.app.tour.draw(78, 3)) <= 3
            assert [each for each in wanted if each not in pane] == [], pane
        await user.press("f8")
        assert "› I l" in user.text
        assert user.app.pane.model is model


async def test_a_stop_is_usable_and_can_be_chosen_and_left(drive):
    async with drive("gustave") as user:
        await user.press("ctrl+p", *"any stop", "enter", *"jjjjjj", "enter", "s")
        assert "P(apples | love) = 0.125" in user.text
        await user.press("f7")
        assert "The chain rule" in user.text
        await user.press("f9")
        assert user.row("corpus gustave", "2-gram mle")
