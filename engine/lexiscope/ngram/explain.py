"""Following one probability down the orders, and writing out the arithmetic at each."""

import numpy as np

from lexiscope.language.explanation import Explanation, Step
from lexiscope.native.arrays import U32
from lexiscope.ngram.estimator import Estimator, Terms
from lexiscope.tokenize.vocabulary import Vocabulary

_FEW_TO_LIST = 24


def explain(estimator: Estimator, vocabulary: Vocabulary, context: U32, token: int) -> Explanation:
    words = tuple(vocabulary.texts(context))
    steps = []
    weight_above, matched = 1.0, 1
    for n, context_row in estimator.contexts_used(context):
        row = estimator.trie.find(n, context_row, np.array([token], np.uint32))
        terms = estimator.terms(n, context_row, row)
        facts = {name: np.ravel(value)[0].item() for name, value in terms.facts.items()}
        seen = bool(row[0] >= 0)
        own, weight = float(terms.own[0]), float(terms.weight[0])
        backs_off = estimator.backs_off and n > 1
        if backs_off and seen:
            weight = 0.0
        if estimator.textbook_formula:
            own, weight = own + weight * estimator.uniform[token].item(), 0.0
        if estimator.flat_sum and facts["total"]:
            formula = _term_of_sum(facts, weight_above)
        else:
            formula = _formula(estimator, terms, facts, own, weight, backs_off and not seen)
            if weight_above != 1 and own:
                formula += f"; weight from above {_number(weight_above)}"
        facts |= {"own": own, "weight": weight}
        steps.append(
            Step(f"{n}-gram", weight_above * own, formula, n, words[len(words) - n + 1 :], facts)
        )
        matched = max(matched, n * seen)
        weight_above *= weight
        if not weight_above:
            break

    size = estimator.vocabulary_size
    if weight_above:
        uniform = estimator.uniform[token].item()
        formula = f"{_number(weight_above)} × 1 / {size:,}" if uniform else "not in V"
        steps.append(Step("uniform", weight_above * uniform, formula, facts={"own": uniform}))
    members = np.flatnonzero(estimator.uniform).tolist() if size <= _FEW_TO_LIST else []
    return Explanation(
        token=vocabulary.texts([token])[0],
        context=words,
        prob=sum(step.share for step in steps),
        steps=steps,
        rule=estimator.rule,
        matched=matched,
        vocabulary_size=size,
        members=tuple(vocabulary.texts(members)),
    )


def _formula(
    estimator: Estimator,
    terms: Terms,
    facts: dict[str, float],
    own: float,
    weight: float,
    unseen: bool,
) -> str:
    shown = {name: _number(value) for name, value in facts.items()}
    if estimator.textbook_formula:
        filled = estimator.textbook_formula.format(**shown)
        return f"{filled} = {_number(own)}" if own else "not in V"
    if facts.get("total") == 0:
        return "the context was never seen"
    formula = "unseen" if unseen else f"{terms.own_formula.format(**shown)} = {_number(own)}"
    if weight:
        working, result = terms.weight_formula.format(**shown), _number(weight)
        formula += f"; passes on {result if working == result else f'{working} = {result}'}"
    return formula


def _term_of_sum(facts: dict[str, float], weight_above: float) -> str:
    given, used = facts["lambda"], weight_above * facts["portion"]
    term = f"{_number(used)} × {_number(facts['count'])} / {_number(facts['total'])}"
    raised = used > 1.02 * given  # λs need not sum to exactly 1
    return term + f"; λ = {_number(given)}, and a part of what longer contexts left" * raised


def _number(value: float) -> str:
    return f"{value:,.0f}" if float(value).is_integer() or value >= 1000 else f"{value:.4g}"
