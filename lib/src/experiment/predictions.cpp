#include "experiment/predictions.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/csv_cell.hpp"
#include "formats/sources.hpp"
#include "joins/class_names.hpp"
#include "table/table.hpp"

namespace semisup::experiment {
namespace {

/// The names of a data set and a setting, and a split's number.
using SplitName = std::tuple<std::string, std::string, std::size_t>;

/// Knows a data set's classes however they are spelled: in another letter case, or 1.0 for 1.
class ClassFinder {
 public:
  explicit ClassFinder(const std::vector<std::string>& classes)
      : count_(classes.size()), known_({.classes = classes, .literal = classes}, {}) {}

  /// Unset for no class of the data.
  std::optional<std::size_t> find(std::string_view text) {
    const auto [place, is_new] = found_.try_emplace(std::string(text));
    if (is_new) {
      known_.add(without_formula_guard(text));
      if (const Label k = known_.labels().back(); k && *k < count_) place->second = k;
    }
    return place->second;
  }

 private:
  std::size_t count_;
  KnownLabels known_;
  std::map<std::string, std::optional<std::size_t>> found_;
};

class PredictionReader {
 public:
  PredictionReader(Table& table, const Plan& plan)
      : table_(table),
        plan_(plan),
        data_(table.find("data")),
        budget_(table.find("budget")),
        split_(required("split")),
        row_(required("row")),
        predicted_(required("predicted")) {
    for (const DataRecord& data : plan.manifest.data) {
      data_names_.push_back(data.name);
      auto& own = of_data_.emplace_back(OfData{ClassFinder(data.classes)});
      for (const Setting& setting : data.settings) own.budgets.push_back(setting.name());
    }
    find_probabilities();
  }

  std::map<SplitName, SplitAnswers> read() {
    table_.for_each_row([&](const Row& row) {
      if (!row.blank()) take(row);
    });
    std::map<SplitName, SplitAnswers> all;
    for (std::size_t d = 0; d < of_data_.size(); ++d) {
      for (std::size_t s = 0; s < of_data_[d].budgets.size(); ++s) {
        for (std::size_t n = 0; n < plan_.manifest.data[d].settings[s].splits; ++n) {
          all[{data_names_[d], of_data_[d].budgets[s], n}] = finished({d, n, s});
        }
      }
    }
    return all;
  }

 private:
  struct OfData {
    ClassFinder classes;
    std::vector<std::string> budgets{};
    /// The column of each class's probability, where it has one.
    std::map<std::size_t, std::size_t> probabilities{};
  };

  /// One split's answers so far.
  struct Gathered {
    arma::uvec scored;
    std::vector<bool> given;
    SplitAnswers answers;
    std::size_t with_probabilities = 0;
  };

  std::size_t required(const char* name) const {
    if (const auto column = table_.find(name)) return *column;
    fail("{} has no column '{}'; predictions need split, row and predicted", table_.file(), name);
  }

  void find_probabilities() {
    for (std::size_t column = 0; column < table_.names().size(); ++column) {
      const std::string& name = table_.names()[column];
      const std::string start = folded(name).substr(0, 2);
      if (start != "p_" && start != "p ") continue;
      bool known = false;
      for (OfData& own : of_data_) {
        const auto k = own.classes.find(std::string_view(name).substr(2));
        if (k && !own.probabilities.emplace(*k, column).second) {
          fail("{} has two columns for the probability of {}", table_.file(),
               excerpt(name.substr(2)));
        }
        known = known || k;
      }
      if (known || start != "p_") continue;
      fail("{}: the column {} is of no class of the data; {} has {}", table_.file(), excerpt(name),
           excerpt(data_names_.front()), excerpts(plan_.manifest.data.front().classes));
    }
  }

  /// A budget may also be given by its number alone.
  std::size_t choice(const Row& row, std::optional<std::size_t> column, const char* what,
                     const std::vector<std::string>& names) const {
    if (!column && names.size() == 1) return 0;
    if (!column)
      fail("{} needs a column '{}', to tell {} apart", table_.file(), what, excerpts(names));
    const std::string text(without_formula_guard(row.text(*column)));
    const auto counts = [&](const std::string& name) {
      return name.starts_with(canonical(text) + ' ');
    };
    auto found = std::ranges::find(names, text, [](const std::string& it) { return trim(it); });
    if (found == names.end() && column == budget_ && std::ranges::count_if(names, counts) == 1) {
      found = std::ranges::find_if(names, counts);
    }
    if (found != names.end()) return found - names.begin();
    fail("{} is not in this experiment, which has {}", table_.sighting(row, *column),
         excerpts(names));
  }

  std::optional<double> number(const Row& row, std::size_t column) const {
    const std::string text = row.text(column);
    return read_number(text, text.find(',') == std::string::npos ? '.' : ',');
  }

  std::size_t index(const Row& row, std::size_t column, const char* what, std::size_t count) const {
    const double value = number(row, column).value_or(-1);
    if (value >= 0 && value < count && value <= std::floor(value)) return std::lround(value);
    fail("{} is none of the {}, which count from 0 to {}", table_.sighting(row, column), what,
         count - 1);
  }

  Gathered& gathered(const Job& job) {
    const auto [place, is_new] = splits_.try_emplace(job);
    Gathered& split = place->second;
    if (is_new) {
      split.scored = plan_.protocols[job.data].split(job.setting, job.split).scored;
      split.given.resize(split.scored.n_elem);
      split.answers.classes.set_size(split.scored.n_elem);
    }
    return split;
  }

  void take(const Row& row) {
    const std::size_t d = choice(row, data_, "data", data_names_);
    const DataRecord& data = plan_.manifest.data[d];
    const std::size_t s = choice(row, budget_, "budget", of_data_[d].budgets);
    const Job job{d, index(row, split_, "splits", data.settings[s].splits), s};
    const std::size_t number = index(row, row_, "rows", data.rows);
    Gathered& split = gathered(job);
    const std::size_t place = std::ranges::lower_bound(split.scored, number) - split.scored.begin();
    if (place == split.scored.n_elem || split.scored[place] != number) return;
    if (split.given[place])
      fail("{} is given twice for {}", table_.sighting(row, row_), words(job));
    split.given[place] = true;

    const std::string text = row.text(predicted_);
    const std::optional<std::size_t> k = of_data_[d].classes.find(text);
    if (!k && !blanks_.contains(text)) {
      fail("{} is no class of {}, which has {}", table_.sighting(row, predicted_),
           excerpt(data.name), excerpts(data.classes));
    }
    split.answers.classes[place] = k.value_or(data.classes.size());
    const arma::vec found = probabilities(row, d);
    if (found.empty()) return;
    arma::mat& all = split.answers.probabilities;
    // A row with no answer needs none.
    if (all.empty()) all = arma::ones(found.n_elem, split.scored.n_elem) / found.n_elem;
    all.col(place) = found;
    split.with_probabilities += k ? 1 : 0;
  }

  /// Empty if the row has none. They may be rounded, to as few as two decimals.
  arma::vec probabilities(const Row& row, std::size_t d) const {
    const std::vector<std::string>& classes = plan_.manifest.data[d].classes;
    const auto& columns = of_data_[d].probabilities;
    const auto is_blank = [&](const auto& it) { return blanks_.contains(row.text(it.second)); };
    if (std::ranges::all_of(columns, is_blank)) return {};
    arma::vec values(classes.size());
    for (std::size_t k = 0; k < classes.size(); ++k) {
      if (!columns.contains(k)) {
        fail("{} has probabilities, but no column {}", table_.file(), excerpt("p_" + classes[k]));
      }
      values[k] = number(row, columns.at(k)).value_or(-1);
      if (values[k] >= 0 && values[k] <= 1 + 1e-6) continue;
      fail("{} is no probability from 0 to 1", table_.sighting(row, columns.at(k)));
    }
    const double sum = arma::accu(values);
    if (std::abs(sum - 1) > std::min(0.1, 0.005 * (classes.size() + 1))) {
      fail("{}: the probabilities sum to {:.4g}, not to 1", row.place.text(), sum);
    }
    return values / sum;
  }

  SplitAnswers finished(const Job& job) {
    Gathered& split = gathered(job);
    if (const std::size_t lacking = std::ranges::count(split.given, false); lacking > 0) {
      fail("{} is missing {} of the {} of {}, such as row {}; splits and rows count from 0",
           table_.file(), lacking, count_of(split.given.size(), "scored row"), words(job),
           split.scored[std::ranges::find(split.given, false) - split.given.begin()]);
    }
    const std::size_t answered =
        arma::accu(split.answers.classes < plan_.manifest.data[job.data].classes.size());
    if (split.with_probabilities > 0 && split.with_probabilities < answered) {
      fail("{} has probabilities for only {} of the {} of {}", table_.file(),
           split.with_probabilities, count_of(answered, "answer"), words(job));
    }
    if (split.with_probabilities == 0) split.answers.probabilities.reset();
    return std::move(split.answers);
  }

  std::string words(const Job& job) const {
    return fmt::format("split {} of {} with {}", job.split, excerpt(data_names_[job.data]),
                       of_data_[job.data].budgets[job.setting]);
  }

  Table& table_;
  const Plan& plan_;
  std::optional<std::size_t> data_, budget_;
  std::size_t split_, row_, predicted_;
  Blanks blanks_{{}};
  std::vector<std::string> data_names_;
  std::vector<OfData> of_data_;
  std::map<Job, Gathered> splits_;
};

}  // namespace

Answerer read_predictions(const std::filesystem::path& file, const Plan& plan,
                          const Context& context) {
  InputFile input(file, context);
  std::unique_ptr<Source> source = open_source(input, detect_format(input), {});
  if (!source) fail("{} is no table; predictions need split, row and predicted", input.name());
  Table table(std::move(source));
  const auto all =
      std::make_shared<std::map<SplitName, SplitAnswers>>(PredictionReader(table, plan).read());
  return [all](const SplitTask& task) {
    const SplitAnswers& answers = all->at({task.data, task.budget, task.split});
    if (answers.classes.min() == task.problem.labels.classes()) fail("no row has a prediction");
    return answers;
  };
}

}  // namespace semisup::experiment
