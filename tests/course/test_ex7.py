import runpy

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from support import ROOT, failures, notebook, part, seeds

ex7 = runpy.run_path(str(ROOT / "solutions/ex7/ex7.py"))


def table(name):
    return np.loadtxt(ROOT / "data" / name, delimiter=",")


def test_the_data_is_what_its_script_makes(tmp_path):
    runpy.run_path(str(ROOT / "data/make_ex7.py"))["main"](tmp_path)
    for name in ("ex7data1.txt", "ex7data2.txt"):
        np.testing.assert_allclose(table(tmp_path / name), table(name), atol=0.0011)


def test_the_top_component_is_the_courses():
    U, _ = ex7["pca"](ex7["featureNormalize"](table("ex7data1.txt"))[0])
    assert U[:, 0] * np.sign(U[0, 0]) == pytest.approx([0.707107, 0.707107], abs=1e-6)
    recovered = ex7["recoverData"](np.array([[1.481274]]), U * -np.sign(U[0]), 1)
    assert recovered[0] == pytest.approx([-1.047419, -1.047419], abs=1e-6)


def test_k_means_agrees_with_scikit_learn():
    X, centroids = table("ex7data2.txt"), np.array([[3.0, 3], [6, 2], [8, 5]])
    model = KMeans(3, init=centroids, n_init=1, tol=0).fit(X)
    for _ in range(10):
        idx = ex7["findClosestCentroids"](X, centroids)
        centroids = ex7["computeCentroids"](X, idx, 3)
    np.testing.assert_array_equal(idx, model.labels_)
    np.testing.assert_allclose(centroids, model.cluster_centers_)


def test_pca_agrees_with_scikit_learn():
    X = np.random.default_rng(0).normal(size=(20, 5))
    X -= X.mean(axis=0)
    model, (U, S) = PCA(2).fit(X), ex7["pca"](X)
    Z = ex7["projectData"](X, U, 2)
    np.testing.assert_allclose(S[:2], model.explained_variance_ * 19 / 20)
    np.testing.assert_allclose(abs(Z), abs(model.transform(X)))
    recovered = model.inverse_transform(model.transform(X))
    np.testing.assert_allclose(ex7["recoverData"](Z, U, 2), recovered)


NOTEBOOK = notebook(
    "import numpy as np\nimport utils\n%load_ext autoreload\ngrader = utils.Grader()",
    """
    def findClosestCentroids(X, centroids):
        idx = np.zeros(X.shape[0], dtype=int)
        for i, x in enumerate(X):
            least = 1000
            for k, centroid in enumerate(centroids):
                if np.linalg.norm(x - centroid) <= least:  # the last of a tie
                    idx[i], least = k, np.linalg.norm(x - centroid)
        return idx
    """,
    "X = loadmat('Data/ex7data2.mat')['X']\ngrader[1] = findClosestCentroids\ngrader.grade()",
    """
    def computeCentroids(X, idx, K):
        return np.array([np.mean(X[idx == k], axis=0) for k in range(K)])  # NaN if one is empty

    def pca(X):
        S, U = np.linalg.eigh(np.cov(X.T, bias=True))
        return U[:, ::-1], S[::-1]

    def projectData(X, U, K):
        return [[np.dot(x, U[:, k]) for k in range(K)] for x in X]

    def recoverData(Z, U, K):
        return sum(np.outer(Z[:, k], U[:, k]) for k in range(K))
    """,
    "X_norm, mu, sigma = utils.featureNormalize(X)\nU, S = pca(X_norm)",
)

OTHER_WAYS = """
    def findClosestCentroids(X, centroids):
        return np.argmax(2 * X @ centroids.T - np.sum(centroids**2, axis=1), axis=1)

    def computeCentroids(X, idx, K):
        groups = [X[idx == k] for k in range(K)]
        return [g.mean(axis=0) if len(g) else X[np.random.randint(len(X))] for g in groups]

    def pca(X):
        _, s, Vt = np.linalg.svd(X, full_matrices=False)
        return Vt.T * np.random.choice([-1, 1], len(s)), s**2 / len(X)

    def recoverData(Z, U, K):
        return Z @ np.linalg.pinv(U)[:K]
"""


@pytest.mark.parametrize("seed", seeds(5))
def test_right_code_in_other_styles(graded, seed):
    assert graded("ex7", {"exercise7.ipynb": NOTEBOOK}, seed).score == 100
    assert graded.over("ex7", OTHER_WAYS, seed).score == 100


def test_an_empty_cluster_and_a_ceiling_get_advice(graded):
    report = graded("ex7", {"exercise7.ipynb": NOTEBOOK})
    assert "no examples" in str(part(report, "means").advice)
    assert "np.inf" in str(part(report, "closest").advice)


HEADS = {
    "closest": "findClosestCentroids(X, C)",
    "means": "computeCentroids(X, idx, K)",
    "pca": "pca(X)",
    "project": "projectData(X, U, K)",
    "recover": "recoverData(Z, U, K)",
}
WRONG = [
    ("closest", "counts-from-one", "return [1 + np.argmin(((C - x) ** 2).sum(1)) for x in X]"),
    ("closest", "square-of-sum", "return [np.argmin(np.sum(x - C, 1) ** 2) for x in X]"),
    ("closest", "city-blocks", "return [np.argmin(np.sqrt((x - C) ** 2).sum(1)) for x in X]"),
    ("closest", "distances", "return [min(np.linalg.norm(x - c) for c in C) for x in X]"),
    ("closest", "per-centroid", "return [np.linalg.norm(X - c, axis=1).argmin() for c in C]"),
    ("means", "divided-by-m", "return [(idx == k) @ X / len(idx == k) for k in range(K)]"),
    ("means", "not-averaged", "return np.eye(K)[idx].T @ X"),
    ("means", "counts-from-one", "return [X[idx == k].mean(0) for k in range(1, K + 1)]"),
    ("means", "axis-missing", "return [X[0] * 0 + X[idx == k].mean() for k in range(K)]"),
    ("pca", "sample-covariance", "S, U = np.linalg.eigh(np.cov(X.T)); return U[:, ::-1], S[::-1]"),
    ("pca", "smallest-first", "S, U = np.linalg.eigh(X.T @ X / len(X)); return U, S"),
    ("pca", "rows-reversed", "S, U = np.linalg.eigh(X.T @ X / len(X)); return U[::-1], S[::-1]"),
    ("pca", "unsorted", "S, U = np.linalg.eig(X.T.dot(X) / len(X)); return U, S"),
    ("pca", "not-averaged", "U, S, V = np.linalg.svd(X.T.dot(X)); return -U, S"),
    ("pca", "components-in-rows", "U, S, V = np.linalg.svd(X.T @ X / len(X)); return V, S"),
    ("pca", "examples-by-examples", "U, S, V = np.linalg.svd(X.dot(X.T) / len(X)); return U, S"),
    ("project", "rows-of-u", "return U[:K].dot(X.T).T"),
    ("project", "one-column", "return np.dot(X, U[:, K])"),
    ("project", "first-component-skipped", "return X.dot(U)[:, 1:K]"),
    ("recover", "rows-of-u", "return Z.dot(U[0:K, :])"),
    ("recover", "transpose-missing", "return np.dot(Z, U[:, 0:K])"),
    ("recover", "all-components", "return np.dot(Z, U.T)"),
]


@pytest.mark.parametrize(("id", "mistake", "body"), WRONG)
def test_wrong_code_is_named(graded, id, mistake, body):
    for seed in range(2):
        assert failures(graded.over("ex7", f"def {HEADS[id]}:\n    {body}", seed)) == {id: mistake}
