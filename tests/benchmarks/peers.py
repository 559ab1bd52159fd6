"""The plain scripts that lrnbound is timed against, and the files that both read."""

import sys


def make_points(path, rows):
    import numpy as np

    np.save(path, np.random.default_rng(0).standard_normal((int(rows), 100)))


def make_separable(path, rows):
    """Gaussian points, pushed 0.1 away from a hyperplane; the label is the last column."""
    import numpy as np

    rng = np.random.default_rng(0)
    points, normal = rng.standard_normal((int(rows), 100)), rng.standard_normal(100)
    normal /= np.linalg.norm(normal)
    labels = np.sign(points @ normal + 0.3)
    np.save(path, np.column_stack([points + 0.1 * labels[:, None] * normal, labels]))


def make_csv(path, rows):
    import numpy as np

    np.savetxt(path, np.random.default_rng(0).standard_normal((int(rows), 50)), "%.6f", ",")


def make_groups(path, groups):
    import numpy as np

    scores = np.random.default_rng(0).beta(5, 2, 100 * int(groups))
    with open(path, "w") as file:
        file.write("group,score\n")
        file.writelines(f"g{i // 100},{score:.4f}\n" for i, score in enumerate(scores))


def make_frame(path, rows):
    import numpy as np
    import pandas as pd

    row = np.arange(int(rows))
    scores = np.random.default_rng(0).random(len(row)).round(3)
    pd.DataFrame({"question": row // 3, "run": row % 3, "score": scores}).to_json(path)


def clustered(path):
    import pandas as pd
    from scipy.stats import t

    means = pd.read_json(path).groupby("question").score.mean()
    print(t.interval(0.9, len(means) - 1, means.mean(), means.sem())[0])


def make_scored(path, rows):
    import numpy as np

    rng = np.random.default_rng(0)
    y = rng.random(int(rows)) < 0.1
    table = np.column_stack([y, rng.standard_normal(len(y)) + y, rng.lognormal(4, 1, len(y))])
    np.savetxt(path, table, ["%d", "%.9f", "%.3f"], ",", header="y,p,ms", comments="")


def auc(path):
    import pandas as pd
    from sklearn.metrics import roc_auc_score

    frame = pd.read_csv(path, usecols=["y", "p"])
    print(roc_auc_score(frame.y, frame.p))


def quantile(path):
    import pandas as pd
    from scipy.stats import binom

    values = pd.read_csv(path, usecols=["ms"]).ms.sort_values()
    print(values.iloc[int(binom.ppf(0.95, len(values), 0.95))])


def make_logits(path, rows):
    """Ten scores a row: as a list in JSON Lines, or in a column each in CSV."""
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(0)
    y = rng.integers(10, size=int(rows))
    scores = (rng.standard_normal((len(y), 10)) + 3 * np.eye(10)[y]).round(6)
    if path.endswith(".csv"):
        pd.DataFrame(scores).add_prefix("p").assign(y=y).to_csv(path, index=False)
    else:
        pd.DataFrame({"y": y, "s": scores.tolist()}).to_json(path, orient="records", lines=True)


def argmax(path):
    import numpy as np
    import pandas as pd
    from scipy.stats import beta

    frame = pd.read_csv(path) if path.endswith(".csv") else pd.read_json(path, lines=True)
    scores = np.array(frame.s.tolist()) if "s" in frame else frame.drop(columns="y").to_numpy()
    errors = (scores.argmax(axis=1) != frame.y).sum()
    print(beta.isf(0.05, errors + 1, len(frame) - errors))


def make_corners(path, rows):
    import numpy as np

    np.save(path, np.random.default_rng(0).standard_normal((int(rows), 6)))


def make_cases(path, rows):
    import numpy as np

    rng = np.random.default_rng(0)
    m = rng.integers(100, 100_000, int(rows))
    table = np.column_stack([m, rng.binomial(m, rng.uniform(0, 0.2, len(m)))])
    np.savetxt(path, table, "%d", ",", header="m,errors", comments="")


def make_losses(path, columns):
    import numpy as np

    np.save(path, np.random.default_rng(0).random((500, int(columns))))


def make_predictions(path, columns):
    import numpy as np

    np.save(path, np.random.default_rng(0).integers(0, 2, (500, int(columns))).astype(float))


def make_zeros(path, millions):
    """A small gzip of that many million rows."""
    import gzip

    with gzip.open(path, "wb") as file:
        for _ in range(int(millions)):
            file.write(b"0\n" * 10**6)


def make_column(path, rows):
    import numpy as np

    np.savetxt(
        path, np.random.default_rng(0).beta(2, 5, int(rows)), "%.15f", header="loss", comments=""
    )


def t_interval(path):
    import numpy as np
    from scipy.stats import t

    losses = np.loadtxt(path, skiprows=1)
    print(t.interval(0.9, len(losses) - 1, losses.mean(), losses.std(ddof=1) / len(losses) ** 0.5))


def signs(path):
    import numpy as np

    points, rng = np.load(path), np.random.default_rng(0)
    blocks = [rng.choice([-1.0, 1.0], (100, len(points))) @ points for _ in range(10)]
    print(np.linalg.norm(np.vstack(blocks), axis=1).mean() / len(points))


def svc(path):
    import numpy as np
    from sklearn.svm import SVC

    table = np.load(path)
    SVC(kernel="linear", C=1e4).fit(table[:, :-1], table[:, -1])


def loadtxt(path):
    import numpy as np

    np.loadtxt(path, delimiter=",")


def cases(path):
    import csv

    import numpy as np
    from scipy.stats import beta

    with open(path) as file:
        m, errors = np.array([(int(a), int(b)) for a, b in list(csv.reader(file))[1:]]).T
    print(beta.isf(0.05, errors + 1, m - errors).max())


def sweep():
    import csv
    import math

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow("method,m,delta,size,error,epsilon,bound,vacuous,best,assumes".split(","))  # noqa: SIM905
    for m in range(1, 10**6 + 1):
        epsilon = math.sqrt(math.log(1 / 0.05) / (2 * m))
        vacuous = "true" if epsilon >= 1 else "false"
        writer.writerow(
            ["hoeffding", m, 0.05, 1, "", epsilon, "", vacuous, "true", "range 0:1 by default"]
        )


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
