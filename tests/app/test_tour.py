from lexiscope_tui.tour.stops import STOPS

# What the pane itself must show at each stop: the lecture's figure, wherever it has one.
SHOWN = {
    "Tokens": ["tokens", "types"],
    "Byte-pair encoding": ["e + s", " 9 "],
    "Words never seen": ["low│est</w>│<UNK>│o│w │est</w>"],
    "Counting bigrams": ["P(am | i) = 0.6667"],
    "The chain rule": [".667 × .667 × .500 × .500 = 0.111", "perplexity 1.7"],
    "The zero": ["never saw “love apples”"],
    "Add one": ["P(apples | love) = 0.1667"],
    "Interpolation": ["P(apples | i love) = 0.01667"],
    "Scoring text": ["▸ 1", "The dog is barking"],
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
        await user.press("ctrl+p", *"any stop", "enter", *"jjjjj", "enter", "s")
        assert "P(apples | love) = 0.125" in user.text
        await user.press("f7")
        assert "The chain rule" in user.text
        await user.press("f9")
        assert user.row("corpus gustave", "2-gram mle")
