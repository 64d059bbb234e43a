semisup methods em    # its options, with their defaults and ranges
semisup label datasets/penguins-few-labels.csv --out labeled.csv --method 'self-training:base=(svm:kernel=rbf),threshold=0.8'
