semisup compare datasets/penguins-few-labels.csv --method 'em|spreading|s3vm' --out penguins
semisup generate imbalanced --out imbalanced.csv
semisup label imbalanced.csv --labels-per-class 5 --out answers.csv --method spreading --share 0=0.9
semisup label imbalanced.csv --labels-per-class 5 --out answers.csv --method em:unlabeled-weight=1,fixed-priors=false
