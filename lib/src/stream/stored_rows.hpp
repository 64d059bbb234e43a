#pragma once

#include <functional>
#include <memory>
#include <semisup/dataset.hpp>

#include <semisup/team.hpp>
#include "joins/given_labels.hpp"

namespace semisup {

/// The rows of some files, of which only a part is in memory at a time.
class StoredRows {
 public:
  virtual ~StoredRows() = default;

  /// About how many rows there are, and what one takes in memory once it is read.
  virtual double expected_rows() const = 0;
  virtual double row_bytes() const = 0;

  /// Null unless the files are arrays.
  virtual const class ArrayRows* arrays() const { return nullptr; }

  /// Null unless the files are a table that is in memory already, as a worksheet is.
  virtual class Table* held_table() { return nullptr; }

  /// Also counts the rows, and sets the class names in `data`. It may hold `at_once` rows.
  virtual GivenLabels read_labels(std::size_t at_once, Dataset& data) = 0;
  /// Reads these rows, which ascend, without their labels. They decide the rest of the schema.
  virtual Dataset read_sample(const arma::uvec& rows) = 0;
  /// Reads the rows in order, as new rows for a model. A member of a team reads its own share.
  virtual void for_each_block(const Schema& schema, std::size_t at_once,
                              const std::function<void(Dataset&)>& visit) = 0;
};

/// Null unless the files can be read again and again, a part at a time. It refers to the team.
std::unique_ptr<StoredRows> open_stored(const std::vector<std::filesystem::path>& files,
                                        const ReadOptions& options, const Team& team,
                                        const Context& context);

/// Each is null unless all the files are of its kind.
std::unique_ptr<StoredRows> stored_arrays(const std::vector<std::filesystem::path>& files,
                                          const ReadOptions& options, const Team& team,
                                          const Context& context);
std::unique_ptr<StoredRows> stored_tables(const std::vector<std::filesystem::path>& files,
                                          const ReadOptions& options, const Context& context);

}  // namespace semisup
