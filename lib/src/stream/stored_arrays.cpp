#include <algorithm>

#include "reading/readers.hpp"
#include "stream/array_rows.hpp"
#include "stream/stored_rows.hpp"

namespace semisup {
namespace {

class StoredArrays final : public StoredRows {
 public:
  StoredArrays(const std::vector<std::filesystem::path>& files, ReadOptions options,
               Context context)
      : name_(files[0].string()),
        rows_(files),
        options_(std::move(options)),
        context_(std::move(context)) {}

  double expected_rows() const override { return rows_.rows(); }
  double row_bytes() const override { return sizeof(double) * rows_.dimensions(); }

  GivenLabels read_labels(std::size_t /*at_once*/, Dataset& data) override {
    check_no_columns_named(name_, options_);
    check_array_has_labels(name_, options_);
    return read_label_files(options_, rows_.rows(), context_, data);
  }

  void read_sample(const arma::uvec& rows, Dataset& data) override {
    data.schema.dimensions = rows_.dimensions();
    data.problem.features = rows_.select(rows);
  }

  void for_each_block(const Schema& schema, std::size_t at_once,
                      const std::function<void(const Dataset&)>& visit) override {
    check_no_columns_named(name_, options_);
    Dataset block{.schema = schema};
    block.schema.id.reset();
    check_array_suits_model(name_, rows_.dimensions(), block);
    const Blocks blocks{rows_.rows(), at_once};
    for (std::size_t i = 0; i < blocks.count(); ++i) {
      block.problem.features = rows_.features(blocks[i]);
      visit(block);
    }
  }

 private:
  std::string name_;
  ArrayRows rows_;
  ReadOptions options_;
  Context context_;
};

}  // namespace

std::unique_ptr<StoredRows> stored_arrays(const std::vector<std::filesystem::path>& files,
                                          const ReadOptions& options, const Context& context) {
  if (!may_be_array(options.format) || !std::ranges::all_of(files, ArrayRows::can_read))
    return nullptr;
  return std::make_unique<StoredArrays>(files, options, context);
}

}  // namespace semisup
