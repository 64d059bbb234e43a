semisup generate two-moons --labels-per-class 1 --out moons.csv
semisup label moons.csv --method spreading --out answers.csv
semisup label moons.csv --method harmonic:neighbors=15,weights=gaussian --out answers.csv
printf '%s\n' paper,label a,math b, c, d,biology > papers.csv
printf '%s\n' source,target a,b b,c c,d > citations.csv
semisup label papers.csv --id paper --graph citations.csv --method spreading
