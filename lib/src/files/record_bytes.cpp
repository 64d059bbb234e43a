#include "files/record_bytes.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <unordered_map>

#include "bytes/limits.hpp"
#include "core/fail.hpp"
#include "core/hash.hpp"

namespace semisup {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(arma::uword) == 8,
              "model files hold 64-bit little-endian numbers, which are copied as they are");

/// The byte before each value. These are part of the format.
enum class Tag : char {
  number = 'n',
  text = 't',
  texts = 'T',
  matrix = 'm',
  indices = 'i',
  sparse = 's',
  records = 'R',
  /// A matrix that equals an earlier one. Only that one's offset in the record follows.
  repeat = '=',
};

/// A repeat is read as a copy, so this bounds the memory that a small file can ask for.
constexpr std::size_t most_repeats = 32;

class RecordWriter {
 public:
  explicit RecordWriter(std::string& bytes) : bytes_(bytes), start_(bytes.size()) {}

  void put(const Record& record) {
    put(record.kind());
    put_size(record.entries().size());
    for (const auto& [name, value] : record.entries()) {
      put(name);
      std::visit([this](const auto& typed) { put_tagged(typed); }, value);
    }
  }

 private:
  template <class Value>
  void put_tagged(const Value& value) {
    const std::size_t at = bytes_.size();
    const Tag tag = tag_of(value);
    bytes_ += static_cast<char>(tag);
    put(value);
    if (tag == Tag::matrix || tag == Tag::sparse) share_from(at);
  }

  /// Turns the value just written into a repeat, if it is large and has been written before. The
  /// members of a blend often keep the same rows.
  void share_from(std::size_t at) {
    const std::string_view written = std::string_view(bytes_).substr(at);
    if (written.size() < 4096) return;
    const auto [known, is_new] = originals_.try_emplace(hash(written), Original{at, 0});
    Original& original = known->second;
    if (is_new || original.repeats == most_repeats ||
        bytes_.compare(original.at, written.size(), written) != 0) {
      original = {at, 0};
      return;
    }
    ++original.repeats;
    bytes_.resize(at);
    bytes_ += static_cast<char>(Tag::repeat);
    put_size(original.at - start_);
  }

  static Tag tag_of(double) { return Tag::number; }
  static Tag tag_of(const std::string&) { return Tag::text; }
  static Tag tag_of(const std::vector<std::string>&) { return Tag::texts; }
  static Tag tag_of(const arma::mat&) { return Tag::matrix; }
  static Tag tag_of(const arma::umat&) { return Tag::indices; }
  static Tag tag_of(const arma::sp_mat&) { return Tag::sparse; }
  static Tag tag_of(const std::vector<Record>&) { return Tag::records; }

  template <class Value>
  void put_array(const Value* values, std::size_t count) {
    if (count > 0) bytes_.append(reinterpret_cast<const char*>(values), count * sizeof(Value));
  }

  void put_size(std::uint64_t size) { put_array(&size, 1); }
  void put(double number) { put_array(&number, 1); }

  void put(const std::string& text) {
    put_size(text.size());
    bytes_ += text;
  }

  template <class Value>
  void put(const std::vector<Value>& values) {
    put_size(values.size());
    for (const Value& value : values) put(value);
  }

  template <class Value>
  void put(const arma::Mat<Value>& matrix) {
    put_size(matrix.n_rows);
    put_size(matrix.n_cols);
    put_array(matrix.memptr(), matrix.n_elem);
  }

  void put(const arma::sp_mat& matrix) {
    matrix.sync();
    put_size(matrix.n_rows);
    put_size(matrix.n_cols);
    put_array(matrix.col_ptrs, matrix.n_cols + 1);
    put_array(matrix.row_indices, matrix.n_nonzero);
    put_array(matrix.values, matrix.n_nonzero);
  }

  struct Original {
    std::size_t at;
    std::size_t repeats;
  };

  std::string& bytes_;
  std::size_t start_;
  std::unordered_map<std::uint64_t, Original> originals_;
};

class RecordParser {
 public:
  explicit RecordParser(std::string_view bytes) : all_(bytes), rest_(bytes) {}

  Record whole() {
    Record result = record(1);
    require(rest_.empty());
    return result;
  }

 private:
  static void require(bool sound) {
    if (!sound) fail("the model is damaged: its sizes do not fit its contents");
  }

  std::string_view take(std::size_t count, std::size_t item_bytes = 1) {
    require(count <= rest_.size() / item_bytes);
    const std::string_view taken = rest_.substr(0, count * item_bytes);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <class Value>
  Value scalar() {
    Value result;
    const std::string_view bytes = take(sizeof(Value));
    std::memcpy(&result, bytes.data(), bytes.size());
    return result;
  }

  std::size_t size(std::size_t limit = max_file_rows) {
    const auto result = scalar<std::uint64_t>();
    require(result <= limit);
    return result;
  }

  std::string text() { return std::string(take(size())); }

  template <class Value>
  arma::Mat<Value> array(std::size_t rows, std::size_t columns) {
    const std::string_view bytes = take(rows * columns, sizeof(Value));
    arma::Mat<Value> result(rows, columns, arma::fill::none);
    if (!bytes.empty()) std::memcpy(result.memptr(), bytes.data(), bytes.size());
    return result;
  }

  template <class Value>
  arma::Mat<Value> matrix() {
    const std::size_t rows = size();
    const std::size_t columns = size();
    // An empty matrix takes no bytes, so nothing else bounds its other side.
    require(rows * columns > 0 || rows + columns <= max_file_features);
    return array<Value>(rows, columns);
  }

  arma::sp_mat sparse() {
    const std::size_t rows = size(max_file_features);
    const std::size_t columns = size();
    const arma::uvec starts = array<arma::uword>(columns + 1, 1);
    require(starts[0] == 0 && starts.is_sorted());
    const arma::uvec indices = array<arma::uword>(starts[columns], 1);
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t i = starts[column]; i < starts[column + 1]; ++i) {
        require(indices[i] < rows && (i == starts[column] || indices[i - 1] < indices[i]));
      }
    }
    return {indices, starts, arma::vec(array<double>(indices.n_elem, 1)), rows, columns};
  }

  template <class Read>
  auto list(const Read& read) {
    std::vector<decltype(read())> values;
    for (std::size_t count = size(); count > 0; --count) values.push_back(read());
    return values;
  }

  Record::Value repeated() {
    const auto original = repeats_.find(scalar<std::uint64_t>());
    require(original != repeats_.end() && ++original->second <= most_repeats);
    RecordParser earlier(all_.substr(original->first));
    if (earlier.scalar<Tag>() == Tag::sparse) return earlier.sparse();
    return earlier.matrix<double>();
  }

  Record::Value value(std::size_t depth) {
    const std::size_t at = all_.size() - rest_.size();
    switch (scalar<Tag>()) {
      case Tag::number:
        return scalar<double>();
      case Tag::text:
        return text();
      case Tag::texts:
        return list([&] { return text(); });
      case Tag::matrix:
        repeats_[at] = 0;
        return matrix<double>();
      case Tag::indices:
        return matrix<arma::uword>();
      case Tag::sparse:
        repeats_[at] = 0;
        return sparse();
      case Tag::repeat:
        return repeated();
      case Tag::records:
        return list([&] { return record(depth + 1); });
    }
    fail("the model holds a value of an unknown type; a newer semisup may read it");
  }

  Record record(std::size_t depth) {
    if (depth > max_nesting) fail("the model nests deeper than the limit, {}", max_nesting);
    Record result(text());
    constexpr std::size_t most_entries = 1000;
    for (std::size_t count = size(most_entries); count > 0; --count) {
      std::string name = text();
      result.set(std::move(name), value(depth));
    }
    return result;
  }

  std::string_view all_;
  std::string_view rest_;
  /// For the offset of each matrix so far, how often it has been repeated.
  std::unordered_map<std::size_t, std::size_t> repeats_;
};

}  // namespace

void encode_record(const Record& record, std::string& bytes) { RecordWriter(bytes).put(record); }

Record decode_record(std::string_view bytes) { return RecordParser(bytes).whole(); }

}  // namespace semisup
