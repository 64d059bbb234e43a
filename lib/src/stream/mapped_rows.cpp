#include "stream/mapped_rows.hpp"

#include <algorithm>
#include <boost/interprocess/file_mapping.hpp>
#include <fstream>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace semisup {
namespace {

std::optional<ArrayHeader> mappable_header(const std::filesystem::path& file) {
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

bool MappedRows::can_map(const std::filesystem::path& file) {
  return mappable_header(file).has_value();
}

MappedRows::MappedRows(const std::vector<std::filesystem::path>& files) {
  namespace mapping = boost::interprocess;
  if (files.empty()) fail<OptionError>("there is no file to read");
  for (const std::filesystem::path& file : files) {
    const std::string name = file.string();
    const std::optional<ArrayHeader> header = mappable_header(file);
    if (!header) fail("{} is not an uncompressed array of numbers, stored row by row", name);
    if (std::filesystem::file_size(file) > header->offset + header->data_bytes()) {
      fail("{} holds more than its header says", name);
    }
    if (!shards_.empty() && header->dimensions() != dimensions()) {
      fail("{} has {} in a row, but {} has {}", name, count_of(header->dimensions(), "value"),
           shards_[0].name, dimensions());
    }
    try {
      const mapping::file_mapping whole(name.c_str(), mapping::read_only);
      shards_.push_back({name, *header, shards_.empty() ? 0 : rows(), {whole, mapping::read_only}});
    } catch (const mapping::interprocess_exception& error) {
      fail("cannot map {} into memory: {}", name, error.what());
    }
  }
}

arma::mat MappedRows::samples(Block block) const {
  const std::size_t d = dimensions();
  arma::mat samples(d, block.size(), arma::fill::none);
  auto shard = std::ranges::upper_bound(shards_, block.begin, {}, &Shard::first_row) - 1;
  for (std::size_t row = block.begin; row < block.end; ++shard) {
    const ArrayHeader& header = shard->header;
    const std::size_t first = row - shard->first_row;
    const std::size_t count = std::min(block.end - row, header.rows() - first);
    const std::span values(samples.colptr(row - block.begin), count * d);
    const char* bytes = static_cast<const char*>(shard->bytes.get_address()) + header.offset;
    decode_numbers(header, bytes + first * d * header.item_bytes, values);
    row += count;
  }
  return samples;
}

std::optional<RowValues> MappedRows::stored(Block block) const {
  const Shard& shard = *(std::ranges::upper_bound(shards_, block.begin, {}, &Shard::first_row) - 1);
  const ArrayHeader& header = shard.header;
  if (block.end > shard.first_row + header.rows() || header.kind != 'f' ||
      header.order != std::endian::native || header.offset % header.item_bytes != 0) {
    return std::nullopt;
  }
  const void* values = static_cast<const char*>(shard.bytes.get_address()) + header.offset;
  const std::size_t first = (block.begin - shard.first_row) * dimensions();
  if (header.item_bytes == sizeof(double)) return static_cast<const double*>(values) + first;
  if (header.item_bytes == sizeof(float)) return static_cast<const float*>(values) + first;
  return std::nullopt;
}

Features MappedRows::features(Block block) const {
  try {
    if (const auto values = stored(block); values && std::holds_alternative<const double*>(*values))
      return Features::view(std::get<const double*>(*values), block.size(), dimensions());
    return samples(block);
  } catch (const DataError& error) {
    fail("among rows {} to {}, {}", block.begin, block.last(), error.what());
  }
}

Features MappedRows::select(const arma::uvec& rows) const {
  arma::mat selected(dimensions(), rows.n_elem);
  for (std::size_t i = 0; i < rows.n_elem; ++i) {
    selected.col(i) = features({rows[i], rows[i] + 1}).dense();
  }
  return selected;
}

}  // namespace semisup
