semisup label datasets/breast-cancer.csv --labels-per-class 40 --method em --assess --summary summary.json --out labeled.csv
semisup label datasets/breast-cancer.csv --labels-per-class 100 --precision 0.9 --save sure.model --out sure.csv
