#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <semisup/export.hpp>
#include <string>
#include <vector>

namespace semisup {

/// An option that a remark names, as in ReadOptions or LabelOptions, with the value that it
/// proposes, if any: {"unlabeled", "-1"}.
struct Setting {
  std::string option;
  std::string value{};
};

/// How a front end writes a setting, such as --unlabeled=-1. Empty: `unlabeled=-1`.
using Spelling = std::function<std::string(const Setting&)>;

/// What a remark is about.
enum class Topic {
  other,
  /// How the file is written: its header, its decimal mark.
  file_form,
  /// What a column was taken for, or that it was left out.
  columns,
  /// Cells that are empty, wild, or new to the model.
  cells,
  /// Cells or labels that were not taken as they are written: a marker, a unit, another spelling.
  mended,
  labels,
  graph,
  /// Scaling, mapping or reducing the features.
  preparation,
  /// Only some of the rows were fitted or kept in memory.
  sampling,
  /// What the method chose or found by itself.
  fitting,
  /// The fit stopped at its limit of iterations.
  iteration_limit,
  /// A solver's result is inexact for another reason.
  inexact,
  unreached,
  unfamiliar,
  calibration,
  /// What the estimates rest on.
  estimates,
  /// A promised precision.
  acceptance,
  /// A file that was not written.
  outputs,
};

/// A note, a warning or an error's message. Programs go by its topic, its rows and its settings;
/// the wording may change.
class SEMISUP_API Remark {
 public:
  Remark(Topic topic, std::string words) : topic_(topic), words_(std::move(words)) {}
  Remark(std::string words) : words_(std::move(words)) {}
  Remark(const char* words) : words_(words) {}

  Topic topic() const { return topic_; }
  /// Those that it names, in order. Rows count from 0.
  std::vector<std::size_t> rows() const;
  std::vector<Setting> settings() const;

  std::string text(const Spelling& spelling = {}) const;
  operator std::string() const { return text(); }

  /// The same remark after other words, such as the name of a file.
  Remark after(const std::string& start) const { return {topic_, start + words_}; }
  /// The same of other rows: those that `number` gives for its own.
  Remark renumbered(const std::function<std::size_t(std::size_t)>& number) const;

  bool operator==(const Remark&) const = default;

 private:
  Topic topic_ = Topic::other;
  /// The sentence, with a mark in the place of each row and setting.
  std::string words_;
};

using Remarks = std::vector<Remark>;

SEMISUP_API std::ostream& operator<<(std::ostream& stream, const Remark& remark);

}  // namespace semisup
