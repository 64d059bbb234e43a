#include "stream/array_rows.hpp"

#include <algorithm>
#include <fstream>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace semisup {
namespace {

std::optional<ArrayHeader> plain_header(const std::filesystem::path& file) {
  std::error_code ignored;
  if (file == "-" || !std::filesystem::is_regular_file(file, ignored)) return {};
  std::string start(max_array_header_bytes, '\0');
  start.resize(std::ifstream(file, std::ios::binary).read(start.data(), start.size()).gcount());
  if (!start.starts_with(npy_magic) && !start.starts_with(std::string_view("\0\0", 2))) return {};
  ArrayHeader header = parse_array_header(start, std::filesystem::file_size(file), file.string());
  if (header.is_text() || (header.fortran_order && header.dimensions() > 1)) return {};
  return header;
}

}  // namespace

bool ArrayRows::can_read(const std::filesystem::path& file) {
  return plain_header(file).has_value();
}

ArrayRows::ArrayRows(const std::vector<std::filesystem::path>& files) {
  if (files.empty()) fail<OptionError>("there is no file to read");
  for (const std::filesystem::path& file : files) {
    const std::string name = file.string();
    const std::optional<ArrayHeader> header = plain_header(file);
    if (!header) fail("{} is not an uncompressed array of numbers, stored row by row", name);
    if (std::filesystem::file_size(file) > header->offset + header->data_bytes()) {
      fail("{} holds more than its header says", name);
    }
    if (!shards_.empty() && header->dimensions() != dimensions()) {
      fail("{} has {} in a row, but {} has {}", name, count_of(header->dimensions(), "value"),
           shards_[0].name, dimensions());
    }
    shards_.push_back({name, std::filesystem::absolute(file),
                       std::filesystem::last_write_time(file), *header,
                       shards_.empty() ? 0 : rows()});
  }
}

void ArrayRows::Shard::read(std::size_t first, std::span<double> values) const {
  const bool as_stored = header.kind == 'f' && header.item_bytes == sizeof(double) &&
                         header.order == std::endian::native;
  const std::size_t size = values.size() * header.item_bytes;
  const auto encoded = std::make_unique_for_overwrite<char[]>(as_stored ? 0 : size);
  std::ifstream file;
  file.rdbuf()->pubsetbuf(nullptr, 0);
  file.open(path, std::ios::binary);
  file.seekg(header.offset + first * header.dimensions() * header.item_bytes);
  file.read(as_stored ? reinterpret_cast<char*>(values.data()) : encoded.get(), size);
  std::error_code gone;
  if (!file || std::filesystem::last_write_time(path, gone) != written) {
    fail("{} was cut short, changed or removed while it was being read", name);
  }
  if (!as_stored) decode_numbers(header, encoded.get(), values);
}

arma::mat ArrayRows::samples(Block block) const {
  arma::mat samples(dimensions(), block.size(), arma::fill::none);
  auto shard = std::ranges::upper_bound(shards_, block.begin, {}, &Shard::first_row) - 1;
  for (std::size_t row = block.begin; row < block.end; ++shard) {
    const std::size_t first = row - shard->first_row;
    const std::size_t count = std::min(block.end - row, shard->header.rows() - first);
    shard->read(first, {samples.colptr(row - block.begin), count * dimensions()});
    row += count;
  }
  return samples;
}

Features ArrayRows::features(Block block) const {
  arma::mat values = samples(block);
  try {
    return {std::move(values)};
  } catch (const DataError& error) {
    fail("among rows {} to {}, {}", block.begin, block.last(), error.what());
  }
}

Features ArrayRows::select(const arma::uvec& rows) const {
  arma::mat selected(dimensions(), rows.n_elem);
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    selected.col(i) = features({rows[i], rows[i] + 1}).dense();
  }
  return selected;
}

}  // namespace semisup
