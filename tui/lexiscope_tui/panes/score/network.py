"""The form that asks how to train a neural model."""

from lexiscope.errors import require
from lexiscope.neural.settings import NeuralSettings
from lexiscope_tui.dialogs.form import Answers, Setting

_EPOCHS, _EPOCHS_IN_A_LESSON, _MOST_EPOCHS = 8, 100, 100_000
_SETTINGS = {
    "epochs": (
        "Epochs",
        "Passes over the text, at most. It stops when validation no longer gains.",
    ),
    "order": ("Order", "It predicts a token from the order − 1 before it."),
    "dim": ("Dimensions", "Numbers in each token's embedding."),
    "hidden": ("Hidden units", "The size of the hidden layer."),
    "dropout": ("Dropout", "The share of units silenced at each step, against overfitting."),
    "learning_rate": ("Learning rate", "Adam's step size. It halves when an epoch fails to help."),
    "seed": ("Seed", "Picks the first weights and the order of the examples."),
}


def form(earlier: Answers, is_lesson: bool) -> list[Setting]:
    epochs = _EPOCHS_IN_A_LESSON if is_lesson else _EPOCHS
    given = {**vars(NeuralSettings()), "epochs": epochs, **earlier}
    return [Setting(name, label, given[name], about) for name, (label, about) in _SETTINGS.items()]


def checked(answers: Answers) -> Answers:
    require(1 <= answers["epochs"] <= _MOST_EPOCHS, f"Epochs must be from 1 to {_MOST_EPOCHS:,}.")
    NeuralSettings(**{name: value for name, value in answers.items() if name != "epochs"})
    return answers
