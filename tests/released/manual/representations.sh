semisup label datasets/penguins-few-labels.csv --out labeled.csv --method logistic --represent eigenmaps:dimensions=20
