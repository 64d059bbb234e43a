#pragma once

#include <functional>
#include <memory>
#include <semisup/dataset.hpp>

#include "joins/given_labels.hpp"

namespace semisup {

/// The rows of some files, of which only a part is in memory at a time.
class StoredRows {
 public:
  virtual ~StoredRows() = default;

  /// About how many rows there are, and what one takes in memory once it is read.
  virtual double expected_rows() const = 0;
  virtual double row_bytes() const = 0;

  /// Also counts the rows, and sets the class names in `data`. It may hold `at_once` rows.
  virtual GivenLabels read_labels(std::size_t at_once, Dataset& data) = 0;
  /// Reads these rows, which ascend, without their labels. They decide the rest of the schema.
  virtual void read_sample(const arma::uvec& rows, Dataset& data) = 0;
  /// Reads all rows in order, without labels, for the sample's schema or else for a model's.
  virtual void for_each_block(const Schema& schema, std::size_t at_once,
                              const std::function<void(const Dataset&)>& visit) = 0;
};

/// Each is null unless all the files are of its kind.
std::unique_ptr<StoredRows> stored_arrays(const std::vector<std::filesystem::path>& files,
                                          const ReadOptions& options, const Context& context);
std::unique_ptr<StoredRows> stored_tables(const std::vector<std::filesystem::path>& files,
                                          const ReadOptions& options, const Context& context);

}  // namespace semisup
