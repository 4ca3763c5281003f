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


def _side_in_words(side: Selection, other_side: Selection, study: Study) -> str:
    """Return the method's label with its settings, and its experiment if only that differs."""
    settings = [
        f"{column.replace('_', ' ')} {value}"
        for column, value in side.items()
        if column not in ("experiment", "method")
    ]
    if side | {"experiment": ""} == other_side | {"experiment": ""}:
        settings.append(f"in {side['experiment']}")
    name = label(study, str(side["method"]))
    return f"{name} ({', '.join(settings)})" if settings else name


def shown_part(claim: StatedClaim) -> Part:
    """Return the part of the claim whose figure a report shows."""
    return claim.shown.within(claim) if claim.shown else claim


def quantity_of(claim: StatedClaim, study: Study) -> str:
    """Return the words for what the claim's figure measures."""
    if claim.quantity or claim.test:
        return claim.quantity or f"What {claim.test} measures"
    part = shown_part(claim)
    leaf = completed(next(part.leaves()), study)
    metric = METRIC_NAMES[str(leaf.metric)]
    if part.parts() or part.for_every or part.for_any:
        return f"The difference in {metric} that comes nearest to deciding the claim"
    tasks = list(leaf.tasks or ())
    where = f"as the mean over {', '.join(tasks)}" if len(tasks) > 1 else f"on {tasks[0]}"
    return f"{difference_in_words(leaf, study)} in {metric}, {where}"


def rule_of(claim: StatedClaim, study: Study) -> str:
    """Return the sentences that say when the claim holds and when it fails."""
    if claim.rule or claim.test:
        return claim.rule or f"The function {claim.test} decides."
    holds = f"It holds if the 95% intervals show that {_condition(claim, study)}."
    if not claim.can_fail:
        return f"{holds} Nothing here can contradict it."
    if claim.fails_if:
        contradiction = _condition(claim.fails_if.within(claim), study)
        return f"{holds} It fails if they show that {contradiction}."
    return f"{holds} It fails if they show the opposite."


def _condition(part: Part, study: Study) -> str:
    """Return what the part states, as in "eLSA minus LSA is above 0 for every task"."""
    if subparts := part.parts():
        conditions = [
            f"({_condition(subpart, study)})" if subpart.parts() else _condition(subpart, study)
            for subpart in subparts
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
