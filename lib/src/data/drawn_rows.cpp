#include "data/drawn_rows.hpp"

#include <algorithm>
#include <cstring>

#include "core/hash.hpp"
#include "data/training_rows.hpp"

// Each row has a random key, and the least keys win. So the draws from several shares of the rows
// merge into the draw from all.

namespace semisup {
namespace {

struct KeyedRow {
  std::uint64_t key = UINT64_MAX;
  std::size_t row = 0;
  /// The number of classes if it has none.
  std::size_t label = 0;
};

/// Keeps the rows with the `count` least keys.
class LeastKeys {
 public:
  explicit LeastKeys(std::size_t count) : count_(count) {}

  void offer(const KeyedRow& row) {
    if (row.key < limit_) rows_.push_back(row);
    if (rows_.size() / 2 > count_) kept();
  }

  const std::vector<KeyedRow>& kept() {
    if (rows_.size() > count_) {
      std::ranges::nth_element(rows_, rows_.begin() + count_, {}, &KeyedRow::key);
      limit_ = rows_[count_].key;
      rows_.resize(count_);
    }
    return rows_;
  }

 private:
  std::size_t count_;
  std::uint64_t limit_ = UINT64_MAX;
  std::vector<KeyedRow> rows_;
};

class Draw {
 public:
  Draw(std::size_t classes, Quota quota)
      : firsts_(classes),
        labeled_(quota.labeled - std::min(quota.labeled, classes)),
        unlabeled_(quota.unlabeled) {}

  void offer(KeyedRow row) {
    if (row.label == firsts_.size()) return unlabeled_.offer(row);
    if (row.key < firsts_[row.label].key) std::swap(row, firsts_[row.label]);
    labeled_.offer(row);
  }

  std::vector<KeyedRow> kept() {
    std::vector<KeyedRow> rows = firsts_;
    std::erase_if(rows, [](const KeyedRow& row) { return row.key == UINT64_MAX; });
    for (LeastKeys* some : {&labeled_, &unlabeled_}) {
      std::ranges::copy(some->kept(), std::back_inserter(rows));
    }
    return rows;
  }

 private:
  std::vector<KeyedRow> firsts_;
  LeastKeys labeled_;
  LeastKeys unlabeled_;
};

}  // namespace

DrawnRows draw_rows(std::size_t rows, std::size_t classes,
                    const std::function<Label(std::size_t)>& label_of, Quota quota,
                    std::uint64_t seed, const Team& team) {
  Draw own(classes, quota);
  const Block share = share_of(rows, team);
  for (std::size_t row = share.begin; row < share.end; ++row) {
    const std::string_view bytes(reinterpret_cast<const char*>(&row), sizeof row);
    own.offer({hash(bytes, seed), row, label_of(row).value_or(classes)});
  }
  std::vector<KeyedRow> kept = own.kept();
  Draw all(classes, quota);
  for (const std::string& bytes :
       team.gather({reinterpret_cast<const char*>(kept.data()), kept.size() * sizeof(KeyedRow)})) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(KeyedRow)) {
      KeyedRow row;
      std::memcpy(&row, &bytes[at], sizeof row);
      all.offer(row);
    }
  }
  kept = all.kept();
  std::ranges::sort(kept, {}, &KeyedRow::row);
  std::vector<arma::uword> numbers;
  std::vector<Label> labels;
  for (const KeyedRow& row : kept) {
    numbers.push_back(row.row);
    labels.push_back(row.label < classes ? Label(row.label) : unlabeled);
  }
  return {numbers, {std::move(labels), classes}};
}

arma::uvec judging_rows(const Labels& labels, std::uint64_t seed) {
  const auto label_of = [&](std::size_t row) { return labels[row]; };
  return draw_rows(labels.rows(), labels.classes(), label_of, judging_quota, seed).rows;
}

}  // namespace semisup
