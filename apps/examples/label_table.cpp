#include <iostream>
#include <semisup/semisup.hpp>

int main() {
  const semisup::Labeling result = semisup::label("datasets/penguins-few-labels.csv");
  for (const semisup::Remark& warning : result.warnings()) std::cerr << warning << '\n';
  std::cerr << result.describe() << "\nLabel row " << result.suggest(1).at(0).row << " next.\n";
  result.write({.predictions = "-"});

  const semisup::Answers answers = semisup::predict(result.model(), "datasets/penguins.csv");
  std::cerr << answers.tally()->right << " of " << answers.tally()->hidden << " are right.\n";
}
