#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/measures.hpp"

// What a results folder holds. It is all that a report needs: neither data nor learners.

namespace semisup::experiment {

inline constexpr std::size_t max_jobs = 1'000'000;
/// Throws DataError above that.
void check_job_count(std::size_t count);

struct MethodRecord {
  std::string name{};
  std::string spec{};
  /// The place of its supervised counterpart in the list of methods.
  std::optional<std::size_t> counterpart{};
  /// Whether it is there only as a counterpart.
  bool added = false;
  /// Whether another program made its answers.
  bool outside = false;

  bool is_supervised() const { return !counterpart && !outside; }
};

/// One way to hide a data set's labels, of which there are several splits.
struct Setting {
  /// Such as "5 per class".
  std::string budget{};
  /// The most unlabeled rows that a fit may see.
  std::optional<std::size_t> unlabeled_limit{};
  std::size_t splits = 0;
  /// Whether all labels but the scored ones are given, so that the splits overlap heavily.
  bool cross_validated = false;
  /// Whether the scored rows are kept from the fit altogether.
  bool inductive = false;
  /// Numbers of rows, as means over the splits.
  double labels = 0;
  double unlabeled = 0;
  double scored = 0;
  /// Of all its splits' rows.
  std::string hash{};
  /// As in statistics.hpp.
  double overlap = 0;
  /// The parts that hold a scored row.
  std::size_t parts = 0;
  /// How many rows of equal weight the scored rows of all splits are worth (Kish), and the same if
  /// each class counts alike.
  double effective_rows = 0;
  double balanced_rows = 0;

  /// "5 per class", or "5 per class, 100 unlabeled".
  std::string name() const;
};

/// With more classes, neither confusions nor regions are kept.
inline constexpr std::size_t max_pictured_classes = 30;

/// Places in a picture of two-dimensional data run from 0 to this, rightwards and upwards.
inline constexpr std::size_t plane_size = 1000;

/// A row in such a picture.
struct Dot {
  std::size_t x = 0;
  std::size_t y = 0;
  /// Its true class, if that is known.
  std::optional<std::size_t> label{};
  /// Whether the fits saw its label.
  bool given = false;
};

/// Where a class is predicted: closed outlines, each as x, y, x, y, …, to fill by the even-odd
/// rule.
using Region = std::vector<std::vector<std::size_t>>;

struct DataRecord {
  std::string name{};
  /// Of the features, the labels and the graph.
  std::string hash{};
  std::size_t rows = 0;
  std::size_t labeled = 0;
  std::size_t dimensions = 0;
  std::vector<std::string> classes{};
  /// Reasons to distrust the data or its splits.
  std::vector<std::string> warnings{};
  /// Places in the list of methods: those that can take this data.
  std::vector<std::size_t> methods{};
  std::vector<Setting> settings{};
  /// The setting that the report shows in detail.
  std::size_t featured = 0;
  /// For two-dimensional data: the columns' names, and rows of the featured setting's first split.
  std::vector<std::string> axes{};
  std::vector<Dot> dots{};
};

/// Where fits were run.
struct Environment {
  std::string compiler{}, armadillo{}, blas{}, processor{};

  bool operator==(const Environment&) const = default;
};

/// One fit, by its places in the manifest's lists. Jobs are run and stored in this order.
struct Job {
  std::size_t data = 0;
  std::size_t split = 0;
  std::size_t setting = 0;
  std::size_t method = 0;

  auto operator<=>(const Job&) const = default;
};

/// results.json: what is to be run, and on what.
struct Manifest {
  /// Format 1 has no AUC and no influences, so its intervals count only the choice of the labels.
  std::size_t format = 2;
  std::string title{};
  /// The library's.
  std::string version{};
  std::uint64_t seed = 0;
  double test_fraction = 0;
  bool weighted_scores = false;
  Measure measure = Measure::accuracy;
  /// A place in the list of methods.
  std::optional<std::size_t> reference{};
  std::vector<MethodRecord> methods{};
  std::vector<DataRecord> data{};
  std::vector<Environment> environments{};

  /// Adds those that are new.
  void add_environments(const std::vector<Environment>& more);
  std::size_t job_count() const;
  std::vector<Job> jobs() const;
};

struct Seconds {
  double graph = 0;
  double fit = 0;
  double predict = 0;
};

/// A line of runs.jsonl.
struct Run {
  Job job{};
  std::uint64_t seed = 0;
  /// Unset if the fit failed, with `error`.
  std::optional<Metrics> metrics{};
  std::string error{};
  Influences influences{};
  /// With every option as it was resolved on this split.
  std::string spec{};
  bool converged = false;
  std::size_t iterations = 0;
  std::vector<std::string> warnings{};
  /// Unset if another program did not tell.
  std::optional<Seconds> seconds{};
  /// As confusion_matrix() gives it; only in the featured setting.
  std::vector<std::vector<std::size_t>> confusion{};
  /// Only in the featured setting's first split. There is a region for each class.
  std::vector<double> objective{};
  std::vector<Region> regions{};
};

struct Results {
  Manifest manifest;
  /// In the order of their jobs. Some are missing if the experiment was interrupted.
  std::vector<Run> runs;
};

/// The parsers throw DataError unless every place that the text names exists.
std::string manifest_text(Manifest manifest);
Manifest parse_manifest(std::string_view text);
std::string run_line(Run run, const Manifest& manifest);
Run parse_run(std::string_view line, const Manifest& manifest);

/// Why no run of one could be a run of the other, in words that follow "results"; or nothing.
std::string other_design(const Manifest& stored, const Manifest& wanted);
bool same_data(const DataRecord& a, const DataRecord& b);

}  // namespace semisup::experiment
