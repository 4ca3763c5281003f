"""The usual way to classify without labels: a text goes to the class whose name it is most like."""

from termwise.algorithms.embeddings.encoder import MINILM, PACKAGES, remembering
from termwise.methods.contract import Context, Fit, Info, Method, Needs, Skip
from termwise.methods.dense import Margins
from termwise.methods.minilm import encoded
from termwise.text.corpus import Corpus


class NearestName(Method):
    """The class whose name has the greatest cosine with the text, under MiniLM."""

    info = Info("nearest class name", "The class whose name is nearest to the text under MiniLM.")
    needs = Needs(encoder=True, packages=PACKAGES)

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Return the function that gives the model. It ignores all labelled texts."""
        if not context.class_texts:
            raise Skip("it needs the classes' names, which `class_names` of a `comparison` gives")
        encode = context.encode or remembering(MINILM)
        names = encode([context.class_texts[name] for name in train.classes])
        return lambda setting: Margins(lambda texts: encoded(texts, context) @ names.T)
