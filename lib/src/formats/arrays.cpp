#include "formats/arrays.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/fail.hpp"
#include "core/huge_pages.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "data/feature_storage.hpp"
#include "data/limits.hpp"
#include "table/encoder.hpp"

namespace semisup {
namespace {

/// The place within a row, in C order, of the feature that is `index` in Fortran order.
std::size_t c_order_place(const ArrayHeader& header, std::size_t index) {
  std::size_t place = 0;
  for (std::size_t axis = 1; axis < header.shape.size(); ++axis) {
    place = place * header.shape[axis] + index % header.shape[axis];
    index /= header.shape[axis];
  }
  return place;
}

/// Fills `values` row by row. Any type but double is the file's own.
template <class Value>
void read_values(InputFile& file, const ArrayHeader& header, Value* values) {
  const auto decode = [&](const char* bytes, std::span<Value> decoded) {
    if constexpr (std::is_same_v<Value, double>) {
      decode_numbers(header, bytes, decoded);
    } else {
      std::memcpy(decoded.data(), bytes, decoded.size_bytes());
    }
  };
  const std::size_t dimensions = header.dimensions();
  std::vector<Value> run;
  std::size_t place = 0;
  for_each_run(file, header, {0, header.rows() * dimensions},
               [&](const char* bytes, std::size_t first, std::size_t count) {
                 if (!header.fortran_order) return decode(bytes, {values + first, count});
                 run.resize(count);
                 decode(bytes, run);
                 for (std::size_t i = 0; i < count; ++i) {
                   const std::size_t row = (first + i) % header.rows();
                   if (row == 0) place = c_order_place(header, (first + i) / header.rows());
                   values[row * dimensions + place] = run[i];
                 }
               });
  if (header.kind != 'f') return;
  const Value* begin = values;
  const Value* end = begin + header.rows() * dimensions;
  const Value* huge = std::find_if(
      begin, end, [](Value x) { return std::abs(static_cast<double>(x)) > max_magnitude; });
  if (huge != end) {
    fail("{}, row {}, feature {} (both from 0): {} is beyond the limit, ±{}", file.name(),
         (huge - begin) / dimensions, (huge - begin) % dimensions, static_cast<double>(*huge),
         max_magnitude);
  }
}

template <class Value>
void read_all_values(std::span<InputFile> files, std::span<const ArrayHeader> headers,
                     Value* values) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    read_values(files[i], headers[i], values);
    values += headers[i].rows() * headers[i].dimensions();
  }
}

template <class Value>
Features read_features(std::span<InputFile> files, std::span<const ArrayHeader> headers,
                       std::size_t rows) {
  const std::size_t dimensions = headers[0].dimensions();
  require_room(files[0].name(), rows, dimensions, sizeof(Value));
  if constexpr (std::is_same_v<Value, double>) {
    arma::mat values(dimensions, rows, arma::fill::none);
    read_all_values(files, headers, values.memptr());
    return values;
  } else {
    const auto values = std::make_shared<std::vector<Value>>();
    reserve_huge(*values, rows * dimensions);
    values->resize(rows * dimensions);
    read_all_values(files, headers, values->data());
    return FeatureStorage::features_of({values->data(), rows, dimensions, values});
  }
}

std::size_t count_gaps(const Features& features) {
  std::size_t gaps = 0;
  const Blocks blocks{features.rows(), 1024};
  for (std::size_t i = 0; i < blocks.count(); ++i) {
    gaps += std::ranges::count_if(dense_rows(features, blocks[i]),
                                  [](double x) { return std::isnan(x); });
  }
  return gaps;
}

}  // namespace

ArrayHeader read_array_header(InputFile& file) {
  const std::string start = file.start(max_array_header_bytes);
  return parse_array_header(start, file.most_bytes(), file.name());
}

void for_each_run(InputFile& file, const ArrayHeader& header, Block items,
                  const std::function<void(const char*, std::size_t, std::size_t)>& visit) {
  const std::size_t total = header.rows() * header.dimensions();
  const std::size_t run = (1 << 16) / header.item_bytes + 1;
  std::string bytes(run * header.item_bytes, '\0');
  file.seek(header.offset + items.begin * header.item_bytes);
  for (std::size_t first = items.begin; first < items.end; first += run) {
    const std::size_t count = std::min(run, items.end - first);
    if (file.read({bytes.data(), count * header.item_bytes}) < count * header.item_bytes) {
      fail("{} is cut off: its header promises {}", file.name(), count_of(header.rows(), "row"));
    }
    visit(bytes.data(), first, count);
    report_progress(file.context(), {"reading", first + count, total});
  }
  if (items.end == total && file.read(bytes) > 0)
    fail("{} holds more than its header says", file.name());
}

Dataset array_for_model(const std::string& file, std::size_t dimensions, const Schema& model) {
  if (dimensions != model.dimensions) {
    fail("{} has {} in a row, but the model takes {}", file, count_of(dimensions, "value"),
         model.dimensions);
  }
  Dataset data{.schema = model};
  data.schema.id.reset();
  if (!model.columns.empty()) {
    data.notes.emplace_back(Topic::columns,
                            file + " has no column names, so its values are taken in order");
  }
  return data;
}

Dataset read_arrays(std::span<InputFile> files, const Schema* model) {
  std::vector<ArrayHeader> headers;
  std::size_t rows = 0;
  for (InputFile& file : files) {
    const ArrayHeader& header = headers.emplace_back(read_array_header(file));
    if (header.is_text()) fail("{} holds text, but features must be numbers", file.name());
    if (header.dimensions() != headers[0].dimensions()) {
      fail("{} has {} in a row, but {} has {}", file.name(), count_of(header.dimensions(), "value"),
           files[0].name(), headers[0].dimensions());
    }
    rows += header.rows();
  }
  const std::size_t dimensions = headers[0].dimensions();
  Dataset data =
      model != nullptr ? array_for_model(files[0].name(), dimensions, *model) : Dataset{};
  const auto all_hold = [&](std::size_t bytes) {
    return std::ranges::all_of(headers, [&](const ArrayHeader& header) {
      return header.kind == 'f' && header.item_bytes == bytes &&
             header.order == std::endian::native;
    });
  };
  data.schema.dimensions = dimensions;
  data.problem.features = all_hold(sizeof(float))  ? read_features<float>(files, headers, rows)
                          : all_hold(sizeof(Half)) ? read_features<Half>(files, headers, rows)
                                                   : read_features<double>(files, headers, rows);
  if (data.problem.features.has_missing()) {
    const std::size_t gaps = count_gaps(data.problem.features);
    data.notes.push_back(remark(Topic::cells, "found {}", count_of(gaps, "missing value")));
  }
  data.blank = blank_rows(data.problem.features);
  return data;
}

}  // namespace semisup
