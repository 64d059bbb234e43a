#include "experiment/json.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace semisup::experiment {
namespace {

/// A first pass that builds nothing. The parser proper would keep the last of two equal keys
/// without a word, and takes quadratic time over the keys of one object.
class SyntaxCheck final : public nlohmann::json_sax<Json> {
 public:
  bool start_object(std::size_t /*size*/) override { return enter(); }
  bool start_array(std::size_t /*size*/) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (!keys_.back().insert(name).second) fail("the key \"{:.60}\" is given twice", name);
    if (keys_.back().size() > max_keys) fail("an object has more than {} keys", max_keys);
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The message opens with an identifier in brackets.
    const std::string_view message = error.what();
    const bool closes = message.find("unexpected ']'") != std::string_view::npos ||
                        message.find("unexpected '}'") != std::string_view::npos;
    fail("not valid JSON: {:.300}{}", message.substr(message.find(' ') + 1),
         closes ? " (is there a comma after the last item?)" : "");
  }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }

 private:
  static constexpr std::size_t max_depth = 16;
  static constexpr std::size_t max_keys = 100;

  bool enter() {
    if (keys_.size() == max_depth) fail("the JSON nests more than {} levels deep", max_depth);
    keys_.emplace_back();
    return true;
  }

  bool leave() {
    keys_.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> keys_;
};

[[noreturn]] void fail_kind(const Json& json, const std::string& place, std::string_view wanted) {
  fail("{} must be {}, not {:.60}", place.empty() ? "the whole" : place, wanted, json_text(json));
}

}  // namespace

Json parse_json(std::string_view text) {
  // The parser takes a zero byte for the end, and would ignore the rest.
  if (text.find('\0') != std::string_view::npos) {
    fail("not valid JSON: there is a zero byte (JSON is saved as UTF-8)");
  }
  SyntaxCheck check;
  Json::sax_parse(text, &check, Json::input_format_t::json, true, true);
  return Json::parse(text, nullptr, true, true);
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void read_value(const Json& json, const std::string& place, bool& value) {
  if (!json.is_boolean()) fail_kind(json, place, "true or false");
  value = json.get<bool>();
}

void read_value(const Json& json, const std::string& place, double& value) {
  if (!json.is_number()) fail_kind(json, place, "a number");
  value = json.get<double>();
}

void read_value(const Json& json, const std::string& place, std::size_t& value) {
  // 1e3 and 10.0 are whole too, up to where a double is exact.
  const double number = json.is_number() ? json.get<double>() : -1;
  if (!json.is_number_unsigned() &&
      (number < 0 || number > 0x1p53 || number > std::floor(number))) {
    fail_kind(json, place, "a whole number, 0 or more");
  }
  value = json.get<std::size_t>();
}

void read_value(const Json& json, const std::string& place, std::string& value) {
  if (!json.is_string()) fail_kind(json, place, "text in quotes");
  value = json.get<std::string>();
}

void read_value(const Json& json, const std::string& place, std::filesystem::path& value) {
  std::string text;
  read_value(json, place, text);
  if (text.empty() || text.find('\0') != std::string::npos) fail_kind(json, place, "a file's name");
  value = text;
}

JsonReader::JsonReader(const Json& object, std::string place)
    : object_(object), place_(std::move(place)) {
  const bool abridged = object_.is_string() && !place_.empty();
  if (!object_.is_object() && !abridged) fail_kind(object_, place_, "an object, {…}");
}

void JsonReader::refuse_unknown_keys() const {
  if (object_.is_string()) return;
  for (const auto& member : object_.items()) {
    if (std::ranges::count(known_, member.key()) > 0) continue;
    fail("unknown key \"{:.60}\"{}; did you mean \"{}\"? The keys are {}", member.key(),
         place_.empty() ? "" : " in " + place_, nearest_name(member.key(), known_),
         list_of(known_, "and"));
  }
}

std::string JsonReader::place_of(const char* key) const {
  return place_.empty() ? key : place_ + "." + key;
}

void JsonWriter::add(const char* key, Json value) {
  const bool blank = value.is_string() ? value.get_ref<std::string&>().empty() : value.empty();
  if (!blank) object_[key] = std::move(value);
}

}  // namespace semisup::experiment
