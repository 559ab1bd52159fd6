"""The targets for kernels and for sparse samples. As a script, it is their files and peers."""

import compileall
import shutil
import sys

from timing import HERE, once, race, report, script, tool

RELEASE = "2cd7bf2"


def make_noisy(path, rows):
    """Gaussian points with a curved, noisy boundary; the label is the last column."""
    import numpy as np

    rng = np.random.default_rng(0)
    points = rng.standard_normal((int(rows), 20))
    scores = points[:, 0] + points[:, 1] * points[:, 2] + 0.5 * rng.standard_normal(len(points))
    np.save(path, np.column_stack([points, np.sign(scores)]))


def make_words(path, rows):
    """Random labels, each on a set of 20 words drawn by Zipf's law from 50,000."""
    import numpy as np

    rng = np.random.default_rng(0)
    shares = np.cumsum(np.arange(1, 50_001) ** -1.3)
    with open(path, "w") as file:
        for _ in range(int(rows)):
            drawn = np.searchsorted(shares, shares[-1] * rng.random(400)) + 1
            words = sorted(list(dict.fromkeys(drawn.tolist()))[:20])
            print(rng.choice(["-1", "+1"]), *(f"{word}:1" for word in words), file=file)


def svc_rbf(path, gamma):
    import numpy as np
    from sklearn.svm import SVC

    table = np.load(path)
    SVC(C=1, gamma=float(gamma)).fit(table[:, :-1], table[:, -1])


def svc_words(path):
    from sklearn.datasets import load_svmlight_file
    from sklearn.svm import SVC

    points, labels = load_svmlight_file(path)
    points.indices, points.indptr = points.indices.astype("i4"), points.indptr.astype("i4")
    SVC(kernel="linear").fit(points, labels)


def _own(name, *arguments):
    return [sys.executable, __file__, name, *map(str, arguments)]


def make_line(path, rows):
    """Gaussian points with a straight, noisy boundary."""
    import numpy as np

    rng = np.random.default_rng(0)
    points = rng.standard_normal((int(rows), 20))
    scores = points[:, 0] + 0.3 + 0.5 * rng.standard_normal(len(points))
    np.save(path, np.column_stack([points, np.sign(scores)]))


def noisy_svm(folder):
    """Against the release that searched for C twice, which is taken from git."""
    path, archive = folder / "line.npy", folder / "release.tar"
    once(_own("make_line", path, 10_000))
    once(["git", "-C", str(HERE.parent.parent), "archive", "-o", str(archive), RELEASE, "lrnbound"])
    shutil.unpack_archive(archive, folder)
    compileall.compile_dir(folder / "lrnbound", quiet=1)
    start = (
        f"import sys; sys.path.insert(0, {str(folder)!r}); import lrnbound.cli.main as m; m.main()"
    )
    command = tool(f"svm-margin --data {path}")
    ours, theirs = race(command, [*script(start), *command[1:]], turns=5)
    report("A noisy 10,000 x 20 with no `-C`, against version 0.3.0", ours[0], theirs[0], 0.85)


def kernel_svm(folder):
    path = folder / "noisy.npy"
    once(_own("make_noisy", path, 10_000))
    for gamma in (0.05, 1):
        command = tool(f"svm-margin --data {path} --kernel rbf --gamma {gamma} -C 1")
        ours, theirs = race(command, _own("svc_rbf", path, gamma), turns=3)
        what = f"An RBF certificate on 10,000 x 20 at gamma {gamma}"
        report(f"{what}, against `SVC`", ours[0], theirs[0], 1.5)
        report(f"{what}: peak memory, against the limit", ours[1], 1e9 / 2**20, 1, "MB")


def sparse_svm(folder):
    path = folder / "words.svm"
    once(_own("make_words", path, 10_000))
    ours, theirs = race(tool(f"svm-margin --data {path}"), _own("svc_words", path), turns=2)
    report("A certificate on 10,000 sets of 20 words, against `SVC`", ours[0], theirs[0], 1)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
