semisup label datasets/iris.csv --labels-per-class 5 --scale none --out iris.csv --method em:shrinkage=0,unlabeled-weight=1,fixed-priors=false
semisup label datasets/penguins-few-labels.csv --rest other --method em --out answers.csv
