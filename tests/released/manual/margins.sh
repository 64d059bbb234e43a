semisup label datasets/penguins-few-labels.csv --out labeled.csv --method 'self-training:base=harmonic,threshold=0.9,guard=false,weight=1'
