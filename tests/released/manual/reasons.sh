semisup label datasets/tickets-few-labels.csv --explain --out tickets.csv --report tickets.html
