semisup label datasets/penguins-few-labels.csv --out labeled.csv --save penguins.model
semisup predict penguins.model datasets/penguins.csv --out answers.csv
semisup generate circles --rows 500 --labels-per-class 1 --out circles.csv
