#pragma once

#include <filesystem>
#include <semisup/features.hpp>
#include <vector>

#include "core/parallel.hpp"
#include "io/array_header.hpp"

namespace semisup {

/// The rows of some array files, joined in order and read on demand, from any thread. They are
/// not mapped, since a mapping counts against `ulimit -v`, and kills the process if its file is cut
/// short.
class ArrayRows {
 public:
  /// Whether the file is an array of numbers whose rows lie in it as they are.
  static bool can_read(const std::filesystem::path& file);
  explicit ArrayRows(const std::vector<std::filesystem::path>& files);

  std::size_t rows() const { return shards_.back().first_row + shards_.back().header.rows(); }
  std::size_t dimensions() const { return shards_[0].header.dimensions(); }

  /// One column for each row. Throws DataError if a file has changed since it was opened.
  arma::mat samples(Block block) const;
  /// The same, with every value checked.
  Features features(Block block) const;
  Features select(const arma::uvec& rows) const;

 private:
  struct Shard {
    std::string name;
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    ArrayHeader header;
    std::size_t first_row;

    void read(std::size_t first, std::span<double> values) const;
  };

  std::vector<Shard> shards_;
};

}  // namespace semisup
