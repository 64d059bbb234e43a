#include "experiment/earlier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "bytes/utf8.hpp"
#include "core/text.hpp"
#include "experiment/methods.hpp"

namespace semisup::experiment {
namespace {

using Place = std::optional<std::size_t>;

template <class Item, class Member>
Place find_place(const std::vector<Item>& items, const std::string& wanted, Member member) {
  const auto found = std::ranges::find(items, wanted, member);
  return found == items.end() ? Place() : found - items.begin();
}

template <class Item>
void insert_near(std::vector<Item>& items, std::size_t place, const Item& item) {
  items.insert(items.begin() + std::min(place, items.size()), item);
}

Place method_in(const Plan& plan, const MethodRecord& old, Recognize recognize) {
  const std::vector<MethodRecord>& methods = plan.manifest.methods;
  const Place named = find_place(methods, old.name, &MethodRecord::name);
  if (named && (methods[*named].spec == old.spec || !plan.can_fit(*named))) return named;
  const Place alike = old.outside ? Place() : find_place(methods, old.spec, &MethodRecord::spec);
  return alike || recognize == Recognize::by_spec ? alike : named;
}

/// Why the plan's data set `d` is not the stored one; empty if it is.
std::string other_data(const DataRecord& old, const Plan& plan, Place d, Recognize recognize) {
  if (!d) return fmt::format("for the data set {}, which this experiment lacks", excerpt(old.name));
  // Generated numbers may differ in their last bits between math libraries.
  const bool hashed = recognize == Recognize::by_spec || !plan.experiment.data[*d].generated;
  if (!hashed || same_data(old, plan.manifest.data[*d])) return "";
  return "for other data than today's " + excerpt(old.name);
}

/// Why the stored splits are not the first of the plan's setting `s`; empty if they are.
std::string other_splits(const Setting& old, const Protocol& protocol, Place s) {
  if (!s) return fmt::format("for the budget {}, which this experiment lacks", excerpt(old.name()));
  const std::size_t splits = protocol.settings()[*s].splits;
  if (old.splits > splits) {
    return fmt::format("for {} with {}, and this experiment has {}", count_of(old.splits, "split"),
                       old.name(), splits);
  }
  if (old.hash == protocol.hash(*s, old.splits)) return "";
  return "for other splits with " + old.name();
}

}  // namespace

Experiment extended(Experiment experiment, const Experiment& stored) {
  for (std::size_t m = 0; m < stored.methods.size(); ++m) {
    const Contender& old = stored.methods[m];
    const auto stands_for_it = [&](const Contender& it) {
      return name_of(it) == name_of(old) || (it.learner && old.learner &&
                                             prepared(it.learner, experiment.preparation)->spec() ==
                                                 prepared(old.learner, stored.preparation)->spec());
    };
    if ((old.outside || !experiment.force) &&
        std::ranges::none_of(experiment.methods, stands_for_it)) {
      insert_near(experiment.methods, m, old);
    }
  }
  for (std::size_t d = 0; d < stored.data.size() && !experiment.force; ++d) {
    const auto is_it = [&](const DataSource& it) { return name_of(it) == name_of(stored.data[d]); };
    if (std::ranges::none_of(experiment.data, is_it))
      insert_near(experiment.data, d, stored.data[d]);
  }
  return experiment;
}

Shared shared_runs(const Results& stored, const Plan& plan, Recognize recognize) {
  const Manifest& old = stored.manifest;
  Shared shared{{}, other_design(old, plan.manifest)};
  if (!shared.cause.empty()) return shared;
  const auto agrees = [&](const std::string& cause) {
    if (shared.cause.empty()) shared.cause = cause;
    return cause.empty();
  };
  std::map<std::pair<std::size_t, std::size_t>, Job> cases;
  for (std::size_t d = 0; d < old.data.size(); ++d) {
    const Place data = find_place(plan.manifest.data, old.data[d].name, &DataRecord::name);
    if (!agrees(other_data(old.data[d], plan, data, recognize))) continue;
    const Protocol& protocol = plan.protocols[*data];
    for (std::size_t s = 0; s < old.data[d].settings.size(); ++s) {
      const Setting& setting = old.data[d].settings[s];
      const Place now =
          find_place(plan.manifest.data[*data].settings, setting.name(), &Setting::name);
      if (agrees(other_splits(setting, protocol, now))) cases[{d, s}] = {*data, 0, *now};
    }
  }
  std::vector<Place> methods;
  for (const MethodRecord& method : old.methods) {
    if (methods.emplace_back(method_in(plan, method, recognize))) continue;
    const bool changed =
        find_place(plan.manifest.methods, method.name, &MethodRecord::name).has_value();
    agrees(fmt::format("of {}{}", excerpt(method.name),
                       changed ? " with other options or code" : ", which this experiment lacks"));
  }
  for (const Run& run : stored.runs) {
    const auto found = cases.find({run.job.data, run.job.setting});
    const Place method = methods[run.job.method];
    if (found == cases.end() || !method) continue;
    const Job job{found->second.data, run.job.split, found->second.setting, *method};
    if (!std::ranges::binary_search(plan.manifest.data[job.data].methods, job.method)) continue;
    shared.runs.emplace_back(run).job = job;
  }
  std::ranges::sort(shared.runs, {}, &Run::job);
  // What has no runs yet is no loss.
  if (shared.runs.size() == stored.runs.size()) shared.cause.clear();
  return shared;
}

void keep_records(Plan& plan, const Manifest& stored) {
  for (const MethodRecord& old : stored.methods) {
    const Place m = find_place(plan.manifest.methods, old.name, &MethodRecord::name);
    if (m && !plan.can_fit(*m)) plan.manifest.methods[*m].spec = old.spec;
  }
  for (DataRecord& data : plan.manifest.data) {
    const Place d = find_place(stored.data, data.name, &DataRecord::name);
    if (!d || !same_data(stored.data[*d], data)) continue;
    const DataRecord& old = stored.data[*d];
    const Place s = find_place(data.settings, old.settings[old.featured].name(), &Setting::name);
    if (s && *s != data.featured) std::tie(data.featured, data.dots) = std::pair(*s, old.dots);
  }
}

bool same_scores(const Run& stored, const Run& fresh) {
  if (!stored.metrics || !fresh.metrics) return !stored.metrics && !fresh.metrics;
  return std::ranges::none_of(all_measures, [&](const MeasureInfo& it) {
    const double claimed = measured(*stored.metrics, it.measure);
    const double gap = std::abs(claimed - measured(*fresh.metrics, it.measure));
    return !std::isnan(claimed) && (std::isnan(gap) || gap > 1e-6);
  });
}

RerunCheck check_rerun(const Results& original, const Shared& claimed, const Plan& plan,
                       const std::vector<Run>& fresh) {
  const Manifest& manifest = plan.manifest;
  std::size_t checked = 0, differing = 0;
  std::vector<std::string> taken;
  // The sum of the changes in each method's scores in each case, by a job of it.
  std::map<Job, double> changes;
  for (const Run& run : claimed.runs) {
    const std::string& name = manifest.methods[run.job.method].name;
    if (!plan.can_fit(run.job.method)) {
      if (std::ranges::count(taken, name) == 0) taken.push_back(name);
      continue;
    }
    ++checked;
    const Run& again = *std::ranges::lower_bound(fresh, run.job, {}, &Run::job);
    if (same_scores(run, again)) continue;
    ++differing;
    const auto accuracy = [](const Run& it) { return it.metrics ? it.metrics->accuracy : 0; };
    changes[{run.job.data, 0, run.job.setting, run.job.method}] +=
        (accuracy(again) - accuracy(run)) /
        manifest.data[run.job.data].settings[run.job.setting].splits;
  }
  RerunCheck check{checked > 0 && differing == 0 && claimed.cause.empty(), ""};
  if (checked == 0) {
    check.text = "No number of the original could be checked.";
  } else if (differing == 0) {
    check.text = fmt::format("The numbers match the original's, in all {} that both have.",
                             count_of(checked, "fit"));
  } else {
    const auto [job, change] =
        *std::ranges::max_element(changes, {}, [](auto& it) { return std::abs(it.second); });
    const DataRecord& data = manifest.data[job.data];
    check.text = fmt::format("The numbers differ from the original's in {} of {}. ", differing,
                             count_of(checked, "fit"));
    check.text +=
        std::abs(change) < 5e-5
            ? "Every mean accuracy is the same, but other measures are not."
            : fmt::format(
                  "The largest change in a mean accuracy is {:+.2f} points, for {} on {} with {}.",
                  100 * change, manifest.methods[job.method].name, data.name,
                  data.settings[job.setting].name());
    if (original.manifest.version != manifest.version) {
      check.text += fmt::format(" The original is from semisup {}.", original.manifest.version);
    } else if (original.manifest.environments != manifest.environments) {
      check.text += " The original is from another processor or build.";
    }
  }
  if (!claimed.cause.empty()) {
    check.text += fmt::format(" Not checked: the original has results {}.", claimed.cause);
  }
  if (!taken.empty()) {
    check.text +=
        fmt::format(" The scores of {} came from another program, and were taken over unchecked.",
                    list_of(taken, "and"));
  }
  return check;
}

}  // namespace semisup::experiment
