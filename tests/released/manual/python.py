import pandas as pd
import semisup

table = pd.read_csv("datasets/penguins-few-labels.csv")
X, y = table.drop(columns="label"), table["label"]

model = semisup.Auto().fit(X, y)
table["species"] = model.transduction_  # a class for every row
print(model.assessment())  # how right they are, and whether the unlabeled rows helped
print(model.suggest(5))  # the rows to label next

model.save("penguins.model")
print(semisup.load("penguins.model").predict(X.head()))

from pathlib import Path
from tempfile import mkdtemp

file = Path(mkdtemp(), "sheet.csv")
semisup.write_sheet(file, X, suggest=6, audit=20)

sheet = pd.read_csv(file)  # in place of your spreadsheet
sheet["label"] = pd.read_csv("datasets/penguins.csv")["label"][sheet["row"]].to_numpy()
sheet.to_csv(file, index=False)

given = semisup.read_sheets([file], X)
model = semisup.Auto().fit(X, given["label"], audit=given["audit"])
print(model.learning_curve())
print(model.explain().importance)

tickets = semisup.Auto().fit(semisup.Files("datasets/tickets-few-labels.csv", text="message"))
print(tickets.transduction_[:3])

from sklearn.model_selection import GridSearchCV

spreading = semisup.Spreading(cache=semisup.Cache())
search = GridSearchCV(spreading, {"alpha": [0.8, 0.9, 0.99]}, cv=semisup.LabeledKFold(3)).fit(X, y)
print(search.best_params_)

iris = pd.read_csv("datasets/iris.csv")
methods = ["em", semisup.Poisson(neighbors=10)]
print(semisup.compare(iris.drop(columns="label"), iris["label"], methods, labels_per_class=[1, 5]))
