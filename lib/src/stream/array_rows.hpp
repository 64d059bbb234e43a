#pragma once

#include <filesystem>
#include <fstream>
#include <semisup/features.hpp>
#include <vector>

#include "core/parallel.hpp"
#include "formats/array_header.hpp"
#include "numeric/posterior_sums_simd.hpp"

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

  /// The same rows, for many passes over `block`. If that takes little memory, it is read now and
  /// kept, as the files store it.
  ArrayRows for_passes_over(Block block) const;
  /// Kept rows where they lie, if they are native floats or doubles of one file.
  std::optional<RowValues> stored(Block block) const;

  /// One column for each row. Throws DataError if a file has changed since it was opened.
  arma::mat samples(Block block) const;
  /// The same, with every value checked. It may be a view of kept rows.
  Features features(Block block) const;
  Features select(const arma::uvec& rows) const;

 private:
  struct Shard {
    std::string name;
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    ArrayHeader header;
    std::size_t first_row;
    Block kept_rows{};
    std::shared_ptr<char[]> kept{};

    std::size_t row_bytes() const { return header.dimensions() * header.item_bytes; }
    /// Those of its rows that are in the block. All rows are numbered over all files.
    Block part_of(Block block) const;
    /// Null unless they are all kept.
    const char* kept_bytes(Block rows) const;
    /// Opens the file if it is not open. check() then tells whether all went well.
    void read_bytes(std::ifstream& file, Block rows, char* bytes) const;
    void read(std::ifstream& file, Block rows, double* values) const;
    void check(const std::ifstream& file) const;
  };

  std::vector<Shard>::const_iterator shard_of(std::size_t row) const;

  std::vector<Shard> shards_;
};

}  // namespace semisup
