"""A linear SVM in place of LSA's logistic regression."""

from termwise.methods.contract import Context, Setting, grid_of
from termwise.methods.lsa import Lsa, relative
from termwise.methods.weighted import Solution, Solve, Weighted


class LsaSvm(Lsa):
    """This is a linear SVM on LSA's dimensions."""

    info = relative("SVM on LSA", "A linear SVM on LSA's 200 dimensions.")
    # The squared hinge is about four times as steep as the log loss.
    grid = grid_of(C=(0.7, 5.0, 40.0))

    def solve(self, data: Weighted, context: Context) -> Solve:
        """Take the SVD, and return the function that fits the SVM for one C."""
        from sklearn.svm import LinearSVC

        basis = self._batch_learners(data, context)({"C": 1}).right_vectors()
        features = data.M @ basis

        def fit(setting: Setting) -> Solution:
            svm = LinearSVC(C=setting["C"], dual=False).fit(features, data.labels)
            return Solution(basis @ svm.coef_.T, svm.intercept_)

        return fit
