#pragma once

#include <functional>
#include <semisup/dataset.hpp>
#include <span>

#include "bytes/line_reader.hpp"

namespace semisup {

/// The features and any weights, and no labels: each row's goes to `take_label` as it is written.
/// `model` is null unless the rows are for a fitted one.
Dataset read_libsvm(std::span<InputFile> files, const Schema* model, const ReadOptions& options,
                    const std::function<void(std::string_view, const Place&)>& take_label);

}  // namespace semisup
