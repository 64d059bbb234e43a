"""A user's program, written against release 0.2.0. It must keep running as it is."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import semisup

table = pd.read_csv("datasets/penguins-few-labels.csv")
X, y = table.drop(columns="label"), table["label"]
truth = pd.read_csv("datasets/penguins.csv")["label"]

stages = []
model = semisup.Auto(progress=lambda stage, done, total: stages.append(stage)).fit(X, y)
assert stages
assert np.array_equal(np.asarray(model.status_) == "given", y.notna())
assert len(model.status(X)) == len(X) and len(model.unfamiliar_) < len(X) / 2
assert len(model.assessment().classes) == 3
assert len(model.learning_curve()) > 1
assert len(model.explain().importance) > 0 and len(model.explain(X.head()).reasons) == 5

with tempfile.TemporaryDirectory() as scratch:
    model.report().save(Path(scratch, "report.html"))
    assert "<svg" in Path(scratch, "report.html").read_text(encoding="utf-8")

    file = Path(scratch, "sheet.csv")
    semisup.write_sheet(file, X, suggest=6, audit=20)
    sheet = pd.read_csv(file)
    sheet["label"] = truth[sheet["row"]].to_numpy()
    sheet.to_csv(file, index=False)
    given = semisup.read_sheets([file], X)
assert given["label"].notna().sum() == 26 and given["audit"].sum() == 20
audited = semisup.Lda(assess=True, precision=0.8).fit(X, given["label"], audit=given["audit"])
assert len(audited.unsure(X)) <= len(X)
assert len(semisup.suggest(X, y, 3)) == 3

cache = semisup.Cache()
for estimator in [
    semisup.Em(share={name: float(np.mean(truth == name)) for name in set(truth)}),
    semisup.Forest(),
    semisup.KernelLogistic(),
    semisup.PoissonMbo(cache=cache),
    semisup.Spreading(cache=cache),
]:
    estimator.fit(X, y, sample_weight=np.ones(len(X)), groups=np.arange(len(X)) // 2)
    assert np.mean(estimator.transduction_ == truth) > 0.7, estimator
assert semisup.Em(rest="other").fit(X, y).classes_[-1] == "other"

tickets = semisup.NaiveBayes().fit(semisup.Files("datasets/tickets-few-labels.csv", text="message"))
assert len(tickets.transduction_) == len(pd.read_csv("datasets/tickets-few-labels.csv"))

birds = pd.read_csv("tests/io/samples/birds.csv")
said = pd.read_csv("tests/io/samples/kinds-2/birds-forest.csv").filter(like="p_")
released = semisup.load("tests/io/samples/kinds-2/birds-forest.model")
assert np.allclose(released.predict_proba(birds), said)
