#include "stream/array_rows.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/huge_pages.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "numeric/view.hpp"

namespace semisup {
namespace {

/// Reading again takes a third of a pass. Memory up to this much is spent to save that.
constexpr double most_kept_bytes = 256e6;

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

template <class Real>
bool stores(const ArrayHeader& header) {
  return header.kind == 'f' && header.item_bytes == sizeof(Real) &&
         header.order == std::endian::native;
}

Features checked(arma::mat values, Block rows) {
  try {
    return {std::move(values)};
  } catch (const DataError& error) {
    fail("among rows {} to {}, {}", rows.begin, rows.last(), error.what());
  }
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

Block ArrayRows::Shard::part_of(Block block) const {
  const std::size_t end = first_row + header.rows();
  return {std::clamp(block.begin, first_row, end), std::clamp(block.end, first_row, end)};
}

const char* ArrayRows::Shard::kept_bytes(Block rows) const {
  if (!kept || rows.begin < kept_rows.begin || rows.end > kept_rows.end) return nullptr;
  return kept.get() + (rows.begin - kept_rows.begin) * row_bytes();
}

void ArrayRows::Shard::read_bytes(std::ifstream& file, Block rows, char* bytes) const {
  if (!file.is_open()) {
    file.rdbuf()->pubsetbuf(nullptr, 0);
    file.open(path, std::ios::binary);
  }
  file.seekg(header.offset + (rows.begin - first_row) * row_bytes());
  if (!file.read(bytes, rows.size() * row_bytes())) check(file);
}

void ArrayRows::Shard::read(std::ifstream& file, Block rows, double* values) const {
  const std::span<double> all(values, rows.size() * header.dimensions());
  if (const char* const bytes = kept_bytes(rows)) return decode_numbers(header, bytes, all);
  if (stores<double>(header)) return read_bytes(file, rows, reinterpret_cast<char*>(values));
  const auto bytes = std::make_unique_for_overwrite<char[]>(rows.size() * row_bytes());
  read_bytes(file, rows, bytes.get());
  decode_numbers(header, bytes.get(), all);
}

void ArrayRows::Shard::check(const std::ifstream& file) const {
  std::error_code gone;
  if (!file || (file.is_open() && std::filesystem::last_write_time(path, gone) != written)) {
    fail("{} was cut short, changed or removed while it was being read", name);
  }
}

std::vector<ArrayRows::Shard>::const_iterator ArrayRows::shard_of(std::size_t row) const {
  return std::ranges::upper_bound(shards_, row, {}, &Shard::first_row) - 1;
}

ArrayRows ArrayRows::for_passes_over(Block block) const {
  ArrayRows result = *this;
  double bytes = 0;
  for (const Shard& shard : shards_) bytes += shard.part_of(block).size() * shard.row_bytes();
  if (bytes > std::min(most_kept_bytes, memory_limit() / 16)) return result;
  for (Shard& shard : result.shards_) {
    shard.kept_rows = shard.part_of(block);
    const std::size_t size = shard.kept_rows.size() * shard.row_bytes();
    if (size == 0) continue;
    shard.kept = std::make_unique_for_overwrite<char[]>(size);
    prefer_huge_pages(shard.kept.get(), size);
    std::ifstream file;
    shard.read_bytes(file, shard.kept_rows, shard.kept.get());
    shard.check(file);
  }
  return result;
}

std::optional<RowValues> ArrayRows::stored(Block block) const {
  const Shard& shard = *shard_of(block.begin);
  const char* const bytes = shard.kept_bytes(block);
  if (bytes && stores<double>(shard.header)) return reinterpret_cast<const double*>(bytes);
  if (bytes && stores<float>(shard.header)) return reinterpret_cast<const float*>(bytes);
  return std::nullopt;
}

arma::mat ArrayRows::samples(Block block) const {
  arma::mat samples(dimensions(), block.size(), arma::fill::none);
  for (auto shard = shard_of(block.begin); shard != shards_.end() && shard->first_row < block.end;
       ++shard) {
    const Block part = shard->part_of(block);
    std::ifstream file;
    shard->read(file, part, samples.colptr(part.begin - block.begin));
    shard->check(file);
  }
  return samples;
}

Features ArrayRows::features(Block block) const {
  const std::optional<RowValues> kept = stored(block);
  const auto* const doubles = kept ? std::get_if<const double*>(&*kept) : nullptr;
  if (!doubles) return checked(samples(block), block);
  return checked(arma::mat(const_cast<double*>(*doubles), dimensions(), block.size(), false),
                 block);
}

Features ArrayRows::select(const arma::uvec& rows) const {
  arma::mat selected(dimensions(), rows.n_elem, arma::fill::none);
  for (std::size_t i = 0; i < rows.n_elem;) {
    const auto shard = shard_of(rows[i]);
    std::ifstream file;
    for (; i < rows.n_elem && shard_of(rows[i]) == shard; ++i) {
      const Block row{rows[i], rows[i] + 1};
      shard->read(file, row, selected.colptr(i));
      checked(columns_of(selected, {i, i + 1}), row);
    }
    shard->check(file);
  }
  return selected;
}

}  // namespace semisup
