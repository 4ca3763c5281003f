"""`termwise methods`."""

from argparse import Namespace

from termwise.methods.contract import Method
from termwise.methods.registry import METHODS, resolve

# The headings, by whether a method saves and whether it is a minor one.
_GROUPS = {
    (True, False): "For fit, compare, studies and TextClassifier",
    (False, False): "For compare, studies and TextClassifier, as no model file can hold them",
    (True, True): "Variants of these methods, which fit takes too",
    (False, True): "Variants that no model file can hold",
}


def execute(args: Namespace) -> int:
    """Print every built-in method with a sentence about it, and return the exit status."""
    methods = {name: resolve(name) for name in METHODS}
    for kind, heading in _GROUPS.items():
        print(heading)
        for name, method in methods.items():
            if (method.saves, method.info.minor) == kind:
                print(f"  {name:<18} {_description(method)}")
        print()
    print("Your own is file.py:object or package.module:object; see docs/your-method.md.")
    return 0


def _description(method: Method) -> str:
    """Return the method's sentence, followed by its citation and its needs in brackets."""
    notes = [method.info.citation] if method.info.citation else []
    needs = list(method.needs.packages)
    if method.needs.vectors == "required":
        needs.insert(0, "--vectors")
    if needs:
        notes.append(f"needs {', '.join(needs)}")
    return f"{method.info.about} [{'; '.join(notes)}]" if notes else method.info.about
