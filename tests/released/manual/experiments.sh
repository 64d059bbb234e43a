semisup compare datasets/wine.csv --method em --method spreading --repeats 20 --out wine
semisup run wine/experiment.json --out again    # the same summary.csv, byte for byte
semisup report wine                             # the tables and the page again, without fitting
