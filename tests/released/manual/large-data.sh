semisup label part-0.npy part-1.npy --label-file labels.npy --method em --save large.model --out answers.csv.gz
semisup predict large.model part-1.npy --out new.csv
