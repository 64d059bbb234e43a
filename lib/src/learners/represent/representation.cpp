#include "learners/represent/representation.hpp"

#include "core/text.hpp"
#include "data/pca.hpp"
#include "learners/entry.hpp"
#include "learners/represent/kinds.hpp"

namespace semisup {
namespace {

struct RepresentationEntry {
  MethodInfo info;
  Representation (*make)(const Spec& spec, const arma::vec& weights);
};

template <class Kind>
OptionTable table_of_kind(Kind& kind) {
  OptionTable table(Kind::name);
  kind.describe(table);
  return table;
}

template <class Kind>
RepresentationEntry representation_entry() {
  Kind defaults;
  return {{Kind::name, "representation", Kind::help, "", option_infos(table_of_kind(defaults))},
          [](const Spec& spec, const arma::vec& weights) -> Representation {
            Kind kind;
            Kind untouched;
            const OptionTable table = table_of_kind(kind);
            table.set(spec);
            table.check_needs(table_of_kind(untouched));
            return {to_string(table.spec()),
                    [kind, weights](const Features& features, const std::optional<Graph>& given,
                                    const Context& context, Summary& summary) {
                      return kind(features, given, weights, context, summary);
                    }};
          }};
}

std::vector<RepresentationEntry> representation_entries() {
  return {representation_entry<Pca>(), representation_entry<Eigenmaps>(),
          representation_entry<Autoencoder>(), representation_entry<Diffusion>()};
}

}  // namespace

void Pca::describe(OptionTable& table) {
  table.add("dimensions", dimensions, at_least(1), "Most components to keep");
}

Transformed Pca::operator()(const Features& features, const std::optional<Graph>& /*given*/,
                            const arma::vec& weights, const Context& context,
                            Summary& /*summary*/) const {
  return principal_components(features, dimensions, context, weights);
}

Representation make_representation(std::string_view spec, const arma::vec& weights) {
  const Spec parsed = parse_spec(spec);
  std::vector<std::string> names;
  for (const auto& [info, make] : representation_entries()) {
    if (info.name == parsed.name) return make(parsed, weights);
    names.push_back(info.name);
  }
  fail_unknown("representation", parsed.name, names);
}

std::vector<MethodInfo> representations() {
  std::vector<MethodInfo> infos;
  for (const auto& [info, make] : representation_entries()) infos.push_back(info);
  return infos;
}

}  // namespace semisup
