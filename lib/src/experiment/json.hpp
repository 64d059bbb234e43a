#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "experiment/measures.hpp"

// A struct's JSON form is described once, for reading and for writing, by a function
//
//     void members(auto& io, Thing& thing) { io("name", thing.name); … }
//
// in this namespace. A member that is absent or null keeps its default; an empty one is not
// written. Text in place of the object stands for its first member.

namespace semisup::experiment {

using Json = nlohmann::ordered_json;

/// Allows comments. Throws DataError for bad syntax, a repeated key or absurd nesting.
Json parse_json(std::string_view text);

/// On one line unless `indent` is given. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& json, int indent = -1);

/// Each throws DataError, naming `place`, unless the value is of the right kind.
void read_value(const Json& json, const std::string& place, bool& value);
void read_value(const Json& json, const std::string& place, double& value);
void read_value(const Json& json, const std::string& place, std::size_t& value);
void read_value(const Json& json, const std::string& place, std::string& value);
void read_value(const Json& json, const std::string& place, std::filesystem::path& value);

class JsonReader {
 public:
  JsonReader(const Json& object, std::string place);

  template <class Value>
  void operator()(const char* key, Value& value);

  /// Refuses a key that nothing has asked for, and offers the nearest valid one.
  void refuse_unknown_keys() const;

 private:
  std::string place_of(const char* key) const;

  const Json& object_;
  std::string place_;
  std::vector<std::string> known_;
};

template <class Value>
concept HasMembers = requires(JsonReader& reader, Value& value) { members(reader, value); };

template <HasMembers Value>
void read_value(const Json& json, const std::string& place, Value& value) {
  JsonReader reader(json, place);
  members(reader, value);
  reader.refuse_unknown_keys();
}

/// One value alone is taken as a list of one.
template <class Value>
void read_value(const Json& json, const std::string& place, std::vector<Value>& values) {
  values.assign(json.is_array() ? json.size() : 1, {});
  if (!json.is_array()) return read_value(json, place, values.front());
  for (std::size_t i = 0; i < values.size(); ++i) {
    read_value(json[i], place + "[" + std::to_string(i) + "]", values[i]);
  }
}

template <class Value>
void read_value(const Json& json, const std::string& place, std::optional<Value>& value) {
  read_value(json, place, value.emplace());
}

template <class Value>
void JsonReader::operator()(const char* key, Value& value) {
  known_.emplace_back(key);
  if (object_.is_string() && known_.size() == 1) return read_value(object_, place_, value);
  const auto found = object_.find(key);
  if (found != object_.end() && !found->is_null()) read_value(*found, place_of(key), value);
}

void measure_member(auto& io, Measure& measure) {
  std::string key = info(measure).key;
  io("measure", key);
  measure = measure_named(key);
}

class JsonWriter {
 public:
  template <class Value>
  static Json write(Value& value) {
    if constexpr (HasMembers<Value>) {
      JsonWriter writer;
      members(writer, value);
      return std::move(writer.object_);
    } else {
      return value;
    }
  }

  template <class Value>
  static Json write(std::vector<Value>& values) {
    Json list = Json::array();
    for (Value& value : values) list.push_back(write(value));
    return list;
  }

  template <class Value>
  static Json write(std::optional<Value>& value) {
    return value ? write(*value) : Json();
  }

  template <class Value>
  void operator()(const char* key, Value& value) {
    add(key, write(value));
  }

 private:
  void add(const char* key, Json value);

  Json object_ = Json::object();
};

}  // namespace semisup::experiment
