import runpy

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from grader.authoring.key.find import key_for
from support import COURSE, ROOT, failures, notebook, part, seeds, slow

ex6 = runpy.run_path(str(ROOT / "solutions/ex6/ex6.py"))
VALUES = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30]


def table(name):
    return np.loadtxt(ROOT / "data" / name, delimiter=",")


def test_the_data_is_what_its_script_makes(tmp_path):
    runpy.run_path(str(ROOT / "data/make_ex6.py"))["main"](tmp_path)
    for name in ("ex6outlier.txt", "ex6train.txt", "ex6validation.txt", "ex6emails.txt"):
        np.testing.assert_allclose(table(tmp_path / name), table(name), atol=0.0011)


def test_the_kernel_is_the_courses_and_scikit_learns():
    x1, x2 = np.array([1, 2, 1]), np.array([0, 4, -1])
    assert ex6["gaussianKernel"](x1, x2, 2) == pytest.approx(0.324652, abs=1e-6)
    assert ex6["gaussianKernel"](x1, x2, 5) == pytest.approx(rbf_kernel([x1], [x2], 1 / 50).item())


@pytest.mark.parametrize(("C", "sigma"), [(0.1, 0.1), (3, 0.3), (30, 3)])
def test_the_gaussian_svm_agrees_with_scikit_learn(C, sigma):
    train, Xval = table("ex6train.txt"), table("ex6validation.txt")[:, :2]
    X, y = train[:, :2], train[:, 2]
    model = ex6["svmTrain"](X, y, C, ex6["gaussianKernel"], args=(sigma,))
    other = SVC(C=C, gamma=0.5 / sigma**2).fit(X, y)
    assert model["b"] == pytest.approx(other.intercept_[0], abs=0.01)
    np.testing.assert_array_equal(ex6["svmPredict"](model, Xval), other.predict(Xval))


def test_the_linear_svm_agrees_with_scikit_learn():
    X, y = np.hsplit(table("ex6outlier.txt"), [2])
    model = ex6["svmTrain"](X, y, 1, ex6["linearKernel"])
    other = SVC(kernel="linear").fit(X, y.ravel())
    np.testing.assert_allclose(model["w"], other.coef_[0], atol=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds(3))
def test_a_pair_passes_if_and_only_if_scikit_learn_finds_it_best(seed):
    key, pairs, ties = key_for(COURSE, "ex6", seed), [[C, s] for C in VALUES for s in VALUES], 0
    for n, case in enumerate(key.functions["dataset3Params"].cases):
        X, y, Xval, yval = case.arguments
        models = (SVC(C=C, gamma=0.5 / sigma**2).fit(X, y) for C, sigma in pairs)
        errors = np.array([np.sum(model.predict(Xval) != yval) for model in models])
        passes = [key.parts[1].passes(n, {"C": C, "sigma": sigma}) for C, sigma in pairs]
        assert passes == list(errors == errors.min())
        ties += sum(passes) > 1
    assert ties >= 2


def test_the_stemmer_follows_porters_rules():
    stems = """caresses:caress ponies:poni cats:cat feed:feed agreed:agre sing:sing hopping:hop
    falling:fall filing:file sized:size happy:happi sky:sky relational:relat hopeful:hope is:is
    adoption:adopt opinion:opinion controlling:control rate:rate generalizations:gener"""
    for word, stem in (pair.split(":") for pair in stems.split()):
        assert ex6["PorterStemmer"]().stem(word) == stem


def test_an_email_becomes_features():
    vocabulary = ex6["getVocabList"]()
    assert len(set(vocabulary)) == len(vocabulary) == 1899
    indices = ex6["processEmail"]("Save $5 on <b>giraffes</b>: SAVE at http://a.example/1 or a@b.c")
    words = ["save", "dollar", "number", "save", "httpaddr", "emailaddr"]
    assert [vocabulary[n] for n in indices] == words
    assert set(np.compress(ex6["emailFeatures"](indices), vocabulary)) == set(words)


NOTEBOOK = notebook(
    "import re\nimport numpy as np\nimport utils\ngrader = utils.Grader()\n%matplotlib inline",
    """
    def gaussianKernel(x1, x2, sigma):
        return np.e ** (-0.5 * (np.linalg.norm(x1 - x2) / sigma) ** 2)
    """,
    "model = utils.svmTrain(X, y, 1, gaussianKernel, args=(0.1,))\nutils.plotData(X, y)",
    f"""
    def dataset3Params(X, y, Xval, yval):
        values = np.array({VALUES})
        errors = np.zeros((8, 8))
        for i, j in np.ndindex(8, 8):
            kernel = lambda a, b: gaussianKernel(a, b, values[i])
            model = utils.svmTrain(X, y, values[j], kernel, 1e-3, 20)
            errors[i, j] = np.mean(utils.svmPredict(model, Xval) != yval)
        i, j = np.argwhere(errors == errors.min())[-1]
        return values[j], values[i]
    """,
    r"""
    def processEmail(email_contents, verbose=True):
        vocabList, stemmer, found = utils.getVocabList(), utils.PorterStemmer(), []
        text = re.sub("[0-9]+", " number ", re.sub("<.*?>", " ", email_contents.lower()))
        text = re.sub(r"\S+@\S+", " emailaddr ", re.sub(r"http\S+", " httpaddr ", text))
        for word in re.split("[ .,:!\n]", text.replace("$", " dollar ")):
            try:
                found.append(vocabList.index(stemmer.stem(re.sub("[^a-z]", "", word))))
            except ValueError:
                pass
        print(text)
        return found

    def emailFeatures(word_indices):
        return [i in word_indices for i in range(1899)]
    """,
    "grader[2] = lambda: (C, sigma)\ngrader.grade()",
)


def search(pairs="itertools.product(V, V)", train="X, y", test="Xval, yval", pick="np.argmin"):
    return f"""
    def dataset3Params(X, y, Xval, yval):
        V, (A, labels) = {VALUES}, ({test})
        pairs = list({pairs})
        models = [svmTrain({train}, C, gaussianKernel, args=[s]) for C, s in pairs]
        return pairs[{pick}([sum(abs(svmPredict(model, A) - labels)) for model in models])]
    """


OTHER_WAYS = """
    def gaussianKernel(x1, x2, sigma):
        return np.prod([np.exp(-((a - b) ** 2) / 2 / sigma / sigma) for a, b in zip(x1, x2)])

    def processEmail(email_contents):
        places = {word: n for n, word in enumerate(getVocabList())}
        return np.array([places[word] for word in emailWords(email_contents) if word in places])

    def emailFeatures(word_indices):
        x = np.zeros((1899, 1), int)
        x[np.array(word_indices)] = 1
        return x
"""


@pytest.mark.parametrize("seed", seeds(2))
def test_right_code_in_other_styles(graded, seed):
    assert graded("ex6", {"exercise6.ipynb": NOTEBOOK}, seed).score == 100
    report = graded.over(
        "ex6", OTHER_WAYS + search("np.random.permutation([(C, s) for C in V for s in V])"), seed
    )
    assert report.score == 100
    assert "no known words" in str(part(report, "features").advice)


def test_the_supplied_vocabulary_stands_in_for_the_ports(graded):
    utils = "import numpy as np\ndef getVocabList():\n    return np.genfromtxt('Data/vocab.txt')"
    report = graded("ex6", {"exercise6.ipynb": NOTEBOOK, "utils.py": utils})
    assert report.score == 100


def kernel(formula):
    return f"def gaussianKernel(a, b, s):\n    return {formula}"


def email(result):
    return (
        f"def processEmail(text):\n    V, W = getVocabList(), emailWords(text)\n    return {result}"
    )


def features(result):
    return f"def emailFeatures(found):\n    return {result}"


WRONG = [
    ("search", "stored-pair", "def dataset3Params(X, y, Xval, yval):\n    return 1, 0.1"),
    ("search", "memorized", search(test="X, y")),
    ("search", "memorized", search(train="Xval, yval")),
    ("search", "most-errors", search(pick="np.argmax")),
    ("search", "equal-pairs", search("zip(V, V)")),
    ("search", "last-value-skipped", search("(C, s) for s in V[:7] for C in V[:7]")),
    ("email", "counts-from-one", email("[n for w in W for n, v in enumerate(V, 1) if v == w]")),
    ("email", "unknown-raises", email("list(map(V.index, W))")),
    ("email", "repeats-dropped", email("np.flatnonzero(np.isin(V, W))")),
    ("email", "zero-dropped", email("[V.index(w) for w in W if w in V[1:]]")),
    ("features", "counted", features("[found.count(i) for i in range(1899)]")),
    (
        "features",
        "counts-from-one",
        features("np.isin(range(1899), [(i - 1) % 1899 for i in found])"),
    ),
]


# Each search trains hundreds of models.
TIERED = [slow(*row) if row[0] == "search" else row for row in WRONG]


@pytest.mark.parametrize(("id", "mistake", "code"), TIERED, ids=[row[1] for row in WRONG])
def test_wrong_code_is_named(graded, id, mistake, code):
    assert failures(graded.over("ex6", code)) == {id: mistake}


@pytest.mark.parametrize(
    ("mistake", "formula"),
    [
        ("missing-brackets", "np.exp(-sum((a - b) ** 2) / 2 * s * s)"),
        ("not-squared", "np.exp(-np.linalg.norm(a - b) / (2 * s * s))"),
    ],
)
def test_a_wrong_kernel_is_the_root_cause_of_a_wrong_search(graded, mistake, formula):
    report = graded.over("ex6", kernel(formula))
    assert failures(report) == {"kernel": mistake, "search": "root-cause"}
