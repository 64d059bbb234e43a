#pragma once

#include <boost/interprocess/mapped_region.hpp>
#include <filesystem>
#include <optional>
#include <semisup/features.hpp>
#include <vector>

#include "core/parallel.hpp"
#include "io/array_header.hpp"
#include "numeric/posterior_sums_simd.hpp"

namespace semisup {

/// The rows of some array files, joined in order and mapped into memory.
class MappedRows {
 public:
  /// Whether the file is an array of numbers whose rows lie in it as they are.
  static bool can_map(const std::filesystem::path& file);
  explicit MappedRows(const std::vector<std::filesystem::path>& files);

  std::size_t rows() const { return shards_.back().first_row + shards_.back().header.rows(); }
  std::size_t dimensions() const { return shards_[0].header.dimensions(); }

  /// One column for each row.
  arma::mat samples(Block block) const;
  /// The same where they lie, if they are floats or doubles of one file.
  std::optional<RowValues> stored(Block block) const;
  /// The same, with every value checked.
  Features features(Block block) const;
  Features select(const arma::uvec& rows) const;

 private:
  struct Shard {
    std::string name;
    ArrayHeader header;
    std::size_t first_row;
    boost::interprocess::mapped_region bytes;
  };

  std::vector<Shard> shards_;
};

}  // namespace semisup
