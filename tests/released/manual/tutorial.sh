semisup label datasets/penguins-few-labels.csv --out labeled.csv
head -2 labeled.csv
cut -d, -f1-4 datasets/penguins.csv > birds.csv
semisup label birds.csv --suggest 6 --sheet sheet-1.csv
head -2 sheet-1.csv
printf '%s\n' 'NR == FNR { species[NR - 2] = $5; next } { print $0 species[$1] }' > fill.awk
awk -F, -f fill.awk datasets/penguins.csv sheet-1.csv > filled-1.csv
semisup label birds.csv --label-file filled-1.csv --no-predictions --suggest 6 --audit 20 --sheet sheet-2.csv
awk -F, -f fill.awk datasets/penguins.csv sheet-2.csv > filled-2.csv
semisup label birds.csv --label-file filled-1.csv --label-file filled-2.csv --explain --suspects --out birds-labeled.csv --report birds.html --save penguins.model
printf '%s\n' body_mass_g,bill_length_mm,bill_depth_mm,flipper_length_mm   5200,47.5,14.8,217 5.2,47.5,14.8,217 > new.csv
semisup predict penguins.model new.csv
semisup label datasets/tickets-few-labels.csv --out tickets.csv --save tickets.model
printf '%s\n' message 'The courier lost my parcel' > message.csv
semisup predict tickets.model message.csv
semisup label datasets/digits.csv --labels-per-class 3 --method knn --out knn.csv
semisup label datasets/digits.csv --labels-per-class 3 --method spreading --out spreading.csv
semisup compare datasets/wine.csv --method em --method spreading --labels-per-class 1,5 --out wine
