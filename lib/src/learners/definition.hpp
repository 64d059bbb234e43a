#pragma once

#include <semisup/method.hpp>

#include "core/option_table.hpp"
#include "learners/entry.hpp"
#include "model/inner_fit.hpp"

// A built-in learner is a public header with an options struct and an `extern template` line for
// its Method, and one source file that has
//
//     const Definition<MyOptions>& definition(const MyOptions&);
//     template class Method<MyOptions>;
//     template Entry entry<MyOptions>();
//
// in namespace semisup. supervised/logistic.cpp is a short example. The registry constructs each
// options struct, so a default must not call make_learner().

namespace semisup {

template <class Options>
struct Definition {
  const char* name;
  const char* help;
  void (*describe)(Options& options, OptionTable& table);
  /// Fills in the options that it chooses from the data, for the summary.
  Fit (*fit)(Options& options, const Problem& problem, const Context& context);
  /// Null for a supervised learner.
  LearnerPtr (*counterpart)(const Options& options) = nullptr;
  Traits (*traits)(const Options& options) = nullptr;
  /// What messages call it, if not by its own name.
  std::string (*inner_name)(const Options& options) = nullptr;
};

/// Adds an option whose value is a nested spec.
void add_learner(OptionTable& table, const char* name, LearnerPtr& learner, const char* help);

template <class Options>
OptionTable table_of(Options& options) {
  OptionTable table(definition(options).name);
  definition(options).describe(options, table);
  return table;
}

template <class Options>
Method<Options>::Method(Options options) : options_(std::move(options)) {
  const OptionTable table = table_of(options_);
  table.check();
  Options defaults;
  table.check_needs(table_of(defaults));
}

template <class Options>
std::string Method<Options>::spec() const {
  Options options = options_;
  return to_string(table_of(options).spec());
}

template <class Options>
std::string Method<Options>::method_name() const {
  const auto get = definition(options_).inner_name;
  return get ? get(options_) : definition(options_).name;
}

template <class Options>
LearnerPtr Method<Options>::counterpart() const {
  const auto make = definition(options_).counterpart;
  return make ? make(options_) : nullptr;
}

template <class Options>
Traits Method<Options>::traits() const {
  const auto get = definition(options_).traits;
  return get ? get(options_) : Traits{};
}

template <class Options>
Fit Method<Options>::do_fit(const Problem& problem, const Context& context) const {
  Options resolved = options_;
  const Definition<Options>& defined = definition(options_);
  const auto fit_to = [&](const Problem& inner) { return defined.fit(resolved, inner, context); };
  // A pipeline leaves the unused features out itself, as a step of its own model.
  Fit fit = traits().prepares ? fit_to(problem) : fit_used_features(problem, fit_to, context);
  fit.summary.method = to_string(table_of(resolved).spec());
  return fit;
}

template <class Options>
Entry entry() {
  const Definition<Options>& defined = definition(Options{});
  return {.name = defined.name,
          .help = defined.help,
          .make = [](const Spec& spec) -> LearnerPtr {
            Options options;
            table_of(options).set(spec);
            return std::make_shared<Method<Options>>(std::move(options));
          },
          .options =
              [](const Spec& spec) {
                Options options;
                const OptionTable table = table_of(options);
                table.set(spec);
                return option_infos(table);
              }};
}

}  // namespace semisup
