#include "experiment/methods.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/spec.hpp"
#include "core/text.hpp"
#include "experiment/specification.hpp"

namespace semisup::experiment {
namespace {

/// The spec with each alternative in place of the first list of them, a|b|c, which holds `bar`.
std::vector<std::string> alternatives_at(const std::string& spec, std::size_t bar) {
  std::size_t begin = bar;
  for (int depth = 0; begin > 0; --begin) {
    const char before = spec[begin - 1];
    if (depth == 0 && (before == '=' || before == ',' || before == '(')) break;
    depth += (before == ')') - (before == '(');
  }
  std::vector<std::size_t> ends;
  std::size_t end = bar;
  for (int depth = 0; end < spec.size() && ends.size() <= max_methods; ++end) {
    if (depth == 0 && (spec[end] == ',' || spec[end] == ')')) break;
    if (depth == 0 && spec[end] == '|') ends.push_back(end);
    depth += (spec[end] == '(') - (spec[end] == ')');
  }
  ends.push_back(end);

  std::vector<std::string> specs;
  std::size_t from = begin;
  for (const std::size_t to : ends) {
    specs.push_back(spec.substr(0, begin));
    specs.back().append(trim(std::string_view(spec).substr(from, to - from))).append(spec, end);
    from = to + 1;
  }
  return specs;
}

std::vector<std::string> grid_points(std::string_view grid) {
  std::vector<std::string> specs{std::string(trim(grid))};
  for (std::size_t i = 0; i < specs.size();) {
    const std::size_t bar = specs[i].find('|');
    if (bar == std::string::npos) {
      ++i;
      continue;
    }
    const std::vector<std::string> choices = alternatives_at(specs[i], bar);
    specs.insert(specs.erase(specs.begin() + i), choices.begin(), choices.end());
    if (specs.size() > max_methods) fail<OptionError>("a grid may have {} points", max_methods);
  }
  return specs;
}

/// The spec less the options that are at their defaults, if the method is a built-in one.
std::string short_spec(const std::string& text) {
  try {
    Spec spec = parse_spec(text);
    const Spec defaults = parse_spec(make_learner(spec.name)->spec());
    std::erase_if(spec.settings, [&](const auto& setting) {
      return std::ranges::count(defaults.settings, setting) > 0;
    });
    for (auto& [option, value] : spec.settings) value = short_spec(value);
    return to_string(spec);
  } catch (const OptionError&) {
    return text;
  }
}

const Pipeline* as_pipeline(const LearnerPtr& learner) {
  return dynamic_cast<const Pipeline*>(learner.get());
}

std::size_t place_of(const Lineup& lineup, std::string MethodRecord::* member,
                     const std::string& value) {
  return std::ranges::find(lineup.records, value, member) - lineup.records.begin();
}

std::size_t add_counterpart(Lineup& lineup, const LearnerPtr& counterpart) {
  const std::size_t end = lineup.records.size();
  const std::size_t place = place_of(lineup, &MethodRecord::spec, counterpart->spec());
  if (place < end) return place;
  const std::string plain = short_spec(as_pipeline(counterpart)->options().method->spec());
  std::string name = plain;
  const std::size_t namesake = place_of(lineup, &MethodRecord::name, name);
  const bool calibrated = as_pipeline(counterpart)->options().calibrate;
  const Pipeline* other = namesake < end ? as_pipeline(lineup.fitters[namesake].learner) : nullptr;
  if (other != nullptr && other->options().calibrate != calibrated) {
    name += calibrated ? " (calibrated)" : " (uncalibrated)";
  }
  for (int n = 1; place_of(lineup, &MethodRecord::name, name) < end; ++n) {
    name = n == 1 ? plain + " (supervised)" : fmt::format("{} (supervised {})", plain, n);
  }
  lineup.records.push_back({.name = name, .spec = counterpart->spec(), .added = true});
  lineup.fitters.push_back({counterpart});
  return end;
}

}  // namespace

std::string name_of(const Contender& method) {
  if (!method.name.empty()) return method.name;
  return method.learner ? short_spec(method.learner->spec())
                        : method.outside.value_or(OutsideMethod{}).spec;
}

LearnerPtr prepared(const LearnerPtr& learner, PipelineOptions preparation) {
  preparation.method = learner;
  return as_pipeline(learner) ? learner : std::make_shared<Pipeline>(preparation);
}

Lineup line_up(const std::vector<Contender>& methods, const PipelineOptions& preparation) {
  Lineup lineup;
  for (const Contender& method : methods) {
    const Fitter fitter = method.outside ? Fitter{.answer = method.outside->answer}
                                         : Fitter{prepared(method.learner, preparation)};
    const MethodRecord record{
        .name = name_of(method),
        .spec = method.outside ? method.outside->spec : fitter.learner->spec(),
        .outside = method.outside.has_value()};
    const std::size_t twin = place_of(lineup, &MethodRecord::spec, record.spec);
    if (twin < lineup.records.size() && !record.outside) {
      fail<OptionError>("'{}' and '{}' are the same method", lineup.records[twin].name,
                        record.name);
    }
    if (place_of(lineup, &MethodRecord::name, record.name) < lineup.records.size()) {
      fail<OptionError>("two methods are called '{}'", record.name);
    }
    lineup.records.push_back(record);
    lineup.fitters.push_back(fitter);
  }
  for (std::size_t m = 0; m < methods.size(); ++m) {
    const auto& outside = methods[m].outside;
    if (const LearnerPtr other =
            outside ? outside->counterpart : lineup.fitters[m].learner->counterpart()) {
      const std::size_t place = add_counterpart(lineup, prepared(other, preparation));
      lineup.records[m].counterpart = place;
    }
  }
  return lineup;
}

std::optional<std::size_t> find_reference(const std::vector<MethodRecord>& methods,
                                          const std::string& name) {
  if (name.empty()) return {};
  std::vector<std::string> names(methods.size());
  std::ranges::transform(methods, names.begin(), &MethodRecord::name);
  auto found = std::ranges::find(names, name);
  if (found == names.end()) found = std::ranges::find(names, short_spec(name), short_spec);
  if (found == names.end()) fail_unknown("reference", name, names);
  return found - names.begin();
}

}  // namespace semisup::experiment

namespace semisup {

std::vector<Contender> contenders(std::string_view grid) {
  constexpr std::size_t max_grid_length = 10'000;
  if (grid.size() > max_grid_length) {
    fail<OptionError>("a method to compare may have at most {} characters", max_grid_length);
  }
  std::vector<Contender> all;
  for (const std::string& spec : experiment::grid_points(grid)) {
    if (std::ranges::count(all, spec, &Contender::name) == 0) {
      all.push_back({make_learner(spec), spec});
    }
  }
  return all;
}

}  // namespace semisup
