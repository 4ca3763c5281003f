import numpy as np
import pytest
from scipy import sparse


@pytest.fixture(scope="session")
def corpus():
    def make(n_classes=2, n_documents=300, n_terms=400):
        """Zipfian counts, with repeated and empty documents; a few words lean to each class."""
        rng = np.random.default_rng(0)
        y = np.arange(n_documents) % n_classes
        rates = np.tile(2 / np.arange(1, n_terms + 1), (n_classes, 1))
        for label in range(n_classes):
            rates[label, 5 + label : 35 : n_classes] *= 3
        counts = rng.poisson(rates[y]).astype(float)
        counts[10:30] = counts[30:35].repeat(4, axis=0)
        counts[:2] = 0
        return sparse.csr_array(counts), y

    return make
