"""The methods by name."""

from lexiscope.ngram.smoothing.interpolation import Interpolation
from lexiscope.ngram.smoothing.katz import Katz
from lexiscope.ngram.smoothing.kneser_ney import KneserNey
from lexiscope.ngram.smoothing.laplace import Laplace
from lexiscope.ngram.smoothing.method import Method
from lexiscope.ngram.smoothing.mle import MaximumLikelihood
from lexiscope.ngram.smoothing.stupid_backoff import StupidBackoff
from lexiscope.ngram.smoothing.witten_bell import WittenBell

_ALL = (MaximumLikelihood, Laplace, Interpolation, Katz, StupidBackoff, WittenBell, KneserNey)

METHODS: dict[str, type[Method]] = {method.name: method for method in _ALL}
