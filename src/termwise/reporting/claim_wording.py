"""The words for a claim's quantity and rule, where its study gives none."""

from termwise.experiments.config.claim_checks import completed
from termwise.experiments.config.claims import Part, Selection, StatedClaim
from termwise.experiments.config.study import Study
from termwise.reporting.differences import METRIC_NAMES
from termwise.reporting.labels import label


def difference_in_words(leaf: Part, study: Study) -> str:
    """Return what sets a completed comparison's sides apart, as in "eLSA minus LSA"."""
    of, over = leaf.sides
    return f"{_side_in_words(of, over, study)} minus {_side_in_words(over, of, study)}"


def _side_in_words(side: Selection, other: Selection, study: Study) -> str:
    settings = [
        f"{column.replace('_', ' ')} {value}"
        for column, value in side.items()
        if column not in ("experiment", "method")
    ]
    if side | {"experiment": ""} == other | {"experiment": ""}:
        settings.append(f"in {side['experiment']}")
    name = label(study, str(side["method"]))
    return f"{name} ({', '.join(settings)})" if settings else name


def quantity_of(claim: StatedClaim, study: Study) -> str:
    if claim.quantity or claim.test:
        return claim.quantity or f"What {claim.test} measures"
    part = claim.shown.within(claim) if claim.shown else claim
    leaf = completed(next(part.leaves()), study)
    metric = METRIC_NAMES[str(leaf.metric)]
    if part.parts() or part.for_every or part.for_any:
        return f"The difference in {metric} that comes nearest to deciding the claim"
    tasks = list(leaf.tasks or ())
    where = f"as the mean over {', '.join(tasks)}" if len(tasks) > 1 else f"on {tasks[0]}"
    return f"{difference_in_words(leaf, study)} in {metric}, {where}"


def rule_of(claim: StatedClaim, study: Study) -> str:
    if claim.rule or claim.test:
        return claim.rule or f"The function {claim.test} decides."
    holds = f"It holds if the 95% intervals show that {_condition(claim, study)}."
    if not claim.can_fail:
        return f"{holds} Nothing here can contradict it."
    opposite = f"that {_condition(claim.fails_if.within(claim), study)}" if claim.fails_if else ""
    return f"{holds} It fails if they show {opposite or 'the opposite'}."


def _condition(part: Part, study: Study) -> str:
    if parts := part.parts():
        conditions = [
            f"({_condition(one, study)})" if one.parts() else _condition(one, study)
            for one in parts
        ]
        return (", or " if part.any else ", and ").join(conditions)
    words = [difference_in_words(completed(part, study), study)]
    words.append(f"is {'above' if part.at_most is None else 'below'} {part.threshold:g}")
    if part.for_any:
        words.append(f"for some {part.for_any}")
    if part.for_every:
        words.append(f"for every {part.for_every}")
    if part.general:
        words.append("for datasets in general")
    return " ".join(words)
