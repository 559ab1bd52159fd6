"""Reading JSON Lines, beside a `json.loads` loop with one SciPy call."""

import json
import random

from timing import race, report, script, tool

ROWS = 200_000
OURS = "hoeffding --data {path} --where filter=strict --score-column {score}"
PEER = """
import json
from scipy.stats import beta
scores = []
for line in open({path!r}):
    row = json.loads(line)
    if row["filter"] == "strict":
        scores.append(row{keys})
print(beta.ppf(0.05, sum(scores), len(scores) - sum(scores) + 1))
"""


def write(path, rows):
    """Lines of 1 kB, with prose, nested objects and lists."""
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrd", k=rng.randint(2, 8))) for _ in range(500)]

    def prose(count):
        return " ".join(rng.choices(words, k=count))

    def tail(i):
        score = float(rng.random() < 0.8)
        row = {
            "doc": {
                "question": f"NUMBER {prose(51)}",
                "answer": prose(20),
                "level": rng.randint(1, 5),
            },
            "arguments": {"prompt": prose(30) + '\n"A":', "until": ["\n", "Q:"], "top_p": 0.95},
            "resps": [[prose(22)]],
            "filter": "strict" if i % 2 else "flexible",
            "hash": f"{rng.getrandbits(104):026x}NUMBER",
            "scores": {"match": {"value": score}},
            "exact_match": score,
        }
        return json.dumps(row)[1:]

    tails = list(map(tail, range(1000)))
    with open(path, "w") as file:
        for i in range(rows):  # questions or hashes that repeat would be refused as dependent
            file.write(f'{{"doc_id": {i // 2}, {tails[i % 1000].replace("NUMBER", str(i // 2))}\n')


def json_lines(folder):
    small, large = str(folder / "small.jsonl"), str(folder / "large.jsonl")
    write(small, ROWS)
    for score in ("scores.match.value", "exact_match"):
        keys = "".join(f"[{name!r}]" for name in score.split("."))
        peer = script(PEER.format(path=small, keys=keys))
        ours, theirs = race(tool(OURS.format(path=small, score=score)), peer)
        what = f"`{score}` in 200,000 JSON lines, against `json.loads` and SciPy"
        report(what, ours[0], theirs[0], 1.2)
        report("Its peak memory, against the limit", ours[1], 150, 1, "MB")
    write(large, 10 * ROWS)
    fewer, more = race(*(tool(OURS.format(path=p, score=score)) for p in (small, large)), turns=3)
    report("JSON: time at ten times the lines", more[0], fewer[0], 12)
