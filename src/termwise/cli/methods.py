"""`termwise methods`."""

from argparse import Namespace

from termwise.methods.registry import METHODS, resolve

# By whether a method saves, and whether it is a minor one.
_GROUPS = {
    (True, False): "For fit, compare, studies and TextClassifier",
    (False, False): "The same but for fit, as no model file holds them",
    (True, True): "Ablations and relatives",
    (False, True): "Relatives that no model file holds",
}


def execute(given: Namespace) -> int:
    methods = {name: resolve(name) for name in METHODS}
    for kind, title in _GROUPS.items():
        print(title)
        for name, method in methods.items():
            if (method.saves, method.info.minor) == kind:
                needs = ["--vectors"] * (method.needs.vectors == "required") + [
                    *method.needs.packages
                ]
                notes = [method.info.citation, f"needs {', '.join(needs)}" if needs else ""]
                noted = f" [{'; '.join(filter(None, notes))}]" if any(notes) else ""
                print(f"  {name:<18} {method.info.about}{noted}")
        print()
    print("Your own is file.py:object or package.module:object; see docs/your-method.md.")
    return 0
