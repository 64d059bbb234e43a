#pragma once

#include <optional>
#include <semisup/features.hpp>
#include <vector>

#include <functional>
#include "joins/row_key.hpp"

namespace semisup {

/// The rows that labels are joined to.
struct DataRows {
  std::size_t count = 0;
  /// Null unless they are a table.
  Table* table = nullptr;
  std::optional<std::size_t> label{};
  std::optional<std::size_t> id{};
  /// Of any other rows: the features of some.
  std::function<Features(const arma::uvec&)> select{};
};

/// The columns by which a table of labels names the data's rows:
///
/// - `row`, which has their numbers, and the data's id column;
/// - any other that the data has too, if its values there are all different and hold most of the
/// file's;
/// - failing those, ids under another name, such as id beside penguin_id.
class SharedKeys {
 public:
  /// It refers to its arguments.
  SharedKeys(Table& file, std::size_t label, const DataRows& data);

  bool empty() const { return keys_.empty(); }
  /// Throws if the keys disagree, or name no row.
  std::size_t row_of(const Row& line) const;
  /// The file's columns that are keys.
  std::vector<std::string> names() const;
  /// The data's, if the file shares no others with it.
  std::vector<std::size_t> sole_columns() const;

  /// Without keys the lines go to the rows in order, from `first` on. Throws if the columns that
  /// they share say otherwise.
  void check_order(std::size_t first) const;

 private:
  struct Pair {
    std::size_t in_file;
    /// Unset for row numbers.
    std::optional<std::size_t> in_data;
  };
  struct Key {
    Pair columns;
    RowKey rows;
    /// Whether every line must be found by it.
    bool binding = false;
  };

  void add_keys(const std::vector<Pair>& pairs);

  Table& file_;
  const DataRows& data_;
  std::vector<Pair> shared_;
  std::vector<Key> keys_;
};

/// The key of one of the data's columns.
RowKey key_of_column(const DataRows& data, std::size_t column);

}  // namespace semisup
