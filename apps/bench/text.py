"""Turning 100,000 messages into TF-IDF features, beside scikit-learn, on one thread each."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from harness import BUILD, Row, best_time, run

MESSAGES = 100_000
VOCABULARY = 50_000


def messages(words: int) -> list[str]:
    """Made-up words whose frequencies follow Zipf's law, and of which the common ones are short."""
    random = np.random.default_rng(0)
    ranks = np.arange(1, VOCABULARY + 1)
    letters = list("abcdefghijklmnopqrstuvwxyz")
    lengths = 2 + random.poisson(np.log(ranks) / 2)
    vocabulary = np.array(["".join(random.choice(letters, length)) for length in lengths], object)
    counts = 1 + random.poisson(words - 1, MESSAGES)
    drawn = random.choice(vocabulary, counts.sum(), p=1 / ranks / np.sum(1 / ranks))
    return [" ".join(part).capitalize() + "." for part in np.split(drawn, counts.cumsum()[:-1])]


def compare(path: Path, words: int) -> Row:
    texts = messages(words)
    pd.DataFrame({"message": texts, "label": np.arange(MESSAGES) % 2}).to_csv(path, index=False)
    ours = min(run(BUILD / "bench_reading", path).json()["seconds"] for _ in range(3))
    theirs = best_time(lambda: TfidfVectorizer(min_df=2, sublinear_tf=True).fit_transform(texts))
    work = f"100,000 messages of {words} words to TF-IDF"
    note = "ours includes reading the file, and has stems beside words"
    return Row(work, "s", ours, "TfidfVectorizer", theirs, note)


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        return [compare(Path(folder, "messages.csv"), words) for words in (15, 40)]
