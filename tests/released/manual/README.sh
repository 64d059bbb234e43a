semisup label datasets/tickets-few-labels.csv --append --out labeled.csv --report labeled.html
