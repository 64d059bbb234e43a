#include <algorithm>
#include <semisup/method.hpp>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "learners/definition.hpp"

namespace semisup {
namespace {

struct Registered {
  const char* family;
  Entry entry;
};

const std::vector<Registered>& registry() {
  static const std::vector<Registered> all = [] {
    std::vector<Registered> list;
    const auto add = [&](const char* family, const std::vector<Entry>& entries) {
      for (const Entry& member : entries) list.push_back({family, member});
    };
    add("meta", meta_entries());
    add("generative", generative_entries());
    add("graph", graph_entries());
    add("margin", margin_entries());
    add("neural", neural_entries());
    add("supervised", supervised_entries());
    return list;
  }();
  return all;
}

}  // namespace

Entry Entry::alias(const char* new_name, const char* new_help, std::string_view settings) const {
  return {new_name, new_help, make, options, parse_spec(name + (":" + std::string(settings)))};
}

std::vector<OptionInfo> option_infos(const OptionTable& table) {
  std::vector<OptionInfo> infos;
  for (const auto& field : table.fields()) {
    infos.push_back({field.name, field.get(), field.values, field.help, field.type, field.words});
  }
  return infos;
}

void add_learner(OptionTable& table, const char* name, LearnerPtr& learner, const char* help) {
  table.add({name, "a method's spec", help, [&learner] { return learner ? learner->spec() : ""; },
             [&learner](std::string_view text) {
               // A caller's own learner has a spec that the registry cannot read: keep it.
               if (!text.empty() && (!learner || text != learner->spec()))
                 learner = make_learner(text);
               return !text.empty();
             },
             OptionType::spec});
}

LearnerPtr make_learner(std::string_view spec) {
  Spec parsed = parse_spec(spec);
  std::vector<std::string> names;
  for (const auto& [family, member] : registry()) {
    names.emplace_back(member.name);
    if (parsed.name != member.name) continue;
    const auto& preset = member.preset.settings;
    parsed.settings.insert(parsed.settings.begin(), preset.begin(), preset.end());
    return member.make(parsed);
  }
  if (std::ranges::count(representations(), parsed.name, &MethodInfo::name) > 0) {
    fail<OptionError>("'{}' is a representation, not a method; give it to {}", parsed.name,
                      option("represent"));
  }
  fail_unknown("method", parsed.name, names);
}

std::vector<MethodInfo> methods() {
  std::vector<MethodInfo> infos;
  for (const auto& [family, member] : registry()) {
    const LearnerPtr counterpart = member.make(member.preset)->counterpart();
    infos.push_back({member.name, family, member.help,
                     counterpart ? counterpart->method_name() : "", member.options(member.preset)});
  }
  return infos;
}

MethodInfo method_info(std::string_view name) {
  std::vector<std::string> names;
  for (const auto& list : {methods(), representations()}) {
    for (const MethodInfo& info : list) {
      if (info.name == name) return info;
      names.push_back(info.name);
    }
  }
  fail_unknown("method", name, names);
}

}  // namespace semisup
