#pragma once

#include <cstddef>
#include <functional>
#include <semisup/dataset.hpp>
#include <span>

#include "bytes/input_file.hpp"
#include "core/parallel.hpp"
#include "formats/array_header.hpp"

namespace semisup {

inline bool may_be_array(Format format) {
  return format == Format::automatic || format == Format::npy || format == Format::idx;
}

/// The features of .npy and IDX files. `model` is null unless the rows are for a fitted one.
Dataset read_arrays(std::span<InputFile> files, const Schema* model);

/// What describes an array's rows for a model. Throws if it takes rows of another size.
Dataset array_for_model(const std::string& file, std::size_t dimensions, const Schema& model);

ArrayHeader read_array_header(InputFile& file);

/// Calls visit(bytes, first, count) for runs of those of the array's items, in the file's order.
void for_each_run(InputFile& file, const ArrayHeader& header, Block items,
                  const std::function<void(const char*, std::size_t, std::size_t)>& visit);

}  // namespace semisup
