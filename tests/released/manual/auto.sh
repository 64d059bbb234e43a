semisup label datasets/digits.csv --labels-per-class 5 --suggest 5 --suspects --out answers.csv --report digits.html
