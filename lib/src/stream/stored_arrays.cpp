#include <algorithm>

#include "data/training_rows.hpp"
#include "formats/arrays.hpp"
#include "reading/readers.hpp"
#include "stream/array_rows.hpp"
#include "stream/stored_rows.hpp"
#include "table/encoder.hpp"

namespace semisup {
namespace {

class StoredArrays final : public StoredRows {
 public:
  StoredArrays(const std::vector<std::filesystem::path>& files, ReadOptions options,
               const Team& team, Context context)
      : name_(files[0].string()),
        rows_(files),
        options_(std::move(options)),
        team_(team),
        context_(std::move(context)) {}

  double expected_rows() const override { return rows_.rows(); }
  double row_bytes() const override { return sizeof(double) * rows_.dimensions(); }
  const ArrayRows* arrays() const override { return &rows_; }

  GivenLabels read_labels(std::size_t /*at_once*/, Dataset& data) override {
    check_no_columns_named(name_, options_);
    const DataRows rows{.count = rows_.rows(),
                        .select = std::bind_front(&ArrayRows::select, &rows_)};
    JoinedLabels labels = read_array_labels(name_, rows, options_, context_, team_);
    labels.describe(data);
    return std::move(labels.given);
  }

  Dataset read_sample(const arma::uvec& rows) override {
    Dataset sample{{rows_.select(rows)}, {.dimensions = rows_.dimensions()}};
    sample.blank = blank_rows(sample.problem.features);
    return sample;
  }

  void for_each_block(const Schema& schema, std::size_t at_once,
                      const std::function<void(Dataset&)>& visit) override {
    check_no_columns_named(name_, options_);
    Dataset block = array_for_model(name_, rows_.dimensions(), schema);
    const Block share = share_of(rows_.rows(), team_);
    const Blocks blocks{share.size(), at_once};
    for (std::size_t i = 0; i < blocks.count(); ++i) {
      block.problem.features =
          rows_.features({share.begin + blocks[i].begin, share.begin + blocks[i].end});
      block.blank = blank_rows(block.problem.features);
      visit(block);
    }
  }

 private:
  std::string name_;
  ArrayRows rows_;
  ReadOptions options_;
  const Team& team_;
  Context context_;
};

}  // namespace

std::unique_ptr<StoredRows> stored_arrays(const std::vector<std::filesystem::path>& files,
                                          const ReadOptions& options, const Team& team,
                                          const Context& context) {
  if (!may_be_array(options.format) || !std::ranges::all_of(files, ArrayRows::can_read))
    return nullptr;
  return std::make_unique<StoredArrays>(files, options, team, context);
}

}  // namespace semisup
