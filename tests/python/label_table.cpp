// For one_answer_test.py: labels a file through the public API, and predicts it again through the
// saved model. Prints the road of each.
//
//     label_table DATA LABELS METHOD PRECISION SEED BYTES NAME

#include <array>
#include <iostream>
#include <semisup/semisup.hpp>

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  const std::string& data = arguments.at(0);
  const std::string& name = arguments.at(6);
  const semisup::Host host{.memory = std::stod(arguments[5])};
  semisup::LabelOptions options{.method = semisup::make_learner(arguments[2]),
                                .precision = std::stod(arguments[3]),
                                .host = host};
  if (!arguments[1].empty()) options.reading.label_files = {arguments[1]};

  const semisup::Labeling fitted =
      semisup::label(data, options, {.seed = std::stoull(arguments[4])});
  fitted.write({.predictions = name + "-fitted.csv", .model = name + ".model"});
  const semisup::Answers again =
      semisup::predict(semisup::read_model(name + ".model"), data, {.host = host});
  again.write({.predictions = name + "-again.csv"});

  constexpr std::array roads{"memory", "sample", "stream"};
  std::cout << roads.at(static_cast<std::size_t>(fitted.input().road)) << ' '
            << roads.at(static_cast<std::size_t>(again.input().road)) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
