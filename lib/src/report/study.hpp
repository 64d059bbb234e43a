#pragma once

#include "experiment/summary.hpp"
#include "report/drawing.hpp"

namespace semisup::report {

using experiment::Cell;
using experiment::Cells;
using experiment::DataRecord;
using experiment::Manifest;
using experiment::MeasureInfo;
using experiment::MethodRecord;
using experiment::Results;
using experiment::Run;
using experiment::Setting;

/// One data set's part of the results.
struct Study {
  const Manifest& manifest;
  const DataRecord& data;
  Cells cells;
  /// For its anchor and its files; unique in the experiment.
  std::string name;

  const MethodRecord& method(const Cell& cell) const { return manifest.methods[cell.method]; }
  const MeasureInfo& measure() const { return experiment::info(manifest.measure); }
  const Estimate& mean(const Cell& cell) const {
    return experiment::measured(cell.score, manifest.measure);
  }
  /// The best of a setting's cells that have no failed fit; null if there is none.
  const Cell* leader(std::size_t setting, bool supervised_only = false) const;
  const Setting& featured() const { return data.settings[data.featured]; }
  const std::vector<Cell>& featured_cells() const { return cells[data.featured]; }
};

/// What every form of the report is made from. It refers to the results.
struct Analysis {
  explicit Analysis(const Results& all);

  const Results& results;
  std::vector<Study> studies;
  experiment::Standings standings;

  const Manifest& manifest() const { return results.manifest; }
  std::string title() const;
  const MeasureInfo& measure() const { return experiment::info(manifest().measure); }
  /// As Comparison::pairs.
  std::vector<PairTest> pairs() const;
};

/// The gain that marks and pairs.csv show: over the reference if there is one, else the
/// counterpart.
const std::optional<Gain>& tested_gain(const Manifest& manifest, const Cell& cell);

/// A value of the measure as a report prints it: a fraction in percent, a loss in nats.
std::string shown(const MeasureInfo& measure, double value);
/// "91.2 ± 1.3", with the longer arm of the interval.
std::string shown(const MeasureInfo& measure, const Estimate& mean);
/// The same with a plus sign.
std::string shown_gain(const MeasureInfo& measure, double gain);
std::string shown_gain(const MeasureInfo& measure, const Estimate& gain);
/// "Accuracy".
std::string heading_of(const MeasureInfo& measure);
/// ", %" or ", nats".
const char* unit_mark(const MeasureInfo& measure);
/// Of a gain: "points" or "nats".
const char* gain_unit(const MeasureInfo& measure);

/// A method has a color of its own, and its counterpart the same color, hollow.
Style method_style(const Manifest& manifest, std::size_t method);

}  // namespace semisup::report
