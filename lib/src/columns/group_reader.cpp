#include "columns/group_reader.hpp"

#include "core/hash.hpp"
#include "core/remark.hpp"
#include "core/text.hpp"

namespace semisup {

GroupReader::GroupReader(const Table& table, const TablePlan& plan, const ReadOptions& options)
    : table_(table),
      plan_(plan),
      named_(options.group.has_value()),
      blanks_(options.missing, options.literal),
      keys_(plan.groups.size()) {}

void GroupReader::read(const Row& row) {
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const std::string cell = row.text(plan_.groups[i]);
    keys_[i].push_back(blanks_.contains(cell) ? keys_[i].size() : hash(std::string_view(cell)));
  }
}

void GroupReader::finish(Dataset& data) const {
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const arma::uvec groups(keys_[i]);
    const std::size_t count = arma::unique(groups).eval().n_elem;
    if (!named_ && (count == groups.n_elem || count == 1)) continue;
    data.problem.groups = groups;
    const std::string name = excerpt(table_.names()[plan_.groups[i]]);
    data.notes.push_back(
        named_ ? remark(Topic::columns, "{} gives {}", name, count_of(count, "group"))
               : remark(Topic::columns,
                        "took {} as {}, since its ids repeat; {} names another column, "
                        "and {} makes it a feature",
                        name, count_of(count, "group"), option("group"), option("categorical")));
    return;
  }
}

}  // namespace semisup
