#include "joins/edges.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "columns/column_survey.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "data/limits.hpp"
#include "formats/sources.hpp"
#include "formats/table_layout.hpp"
#include "joins/row_key.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

struct ListedEdge {
  std::size_t low;
  std::size_t high;
  std::size_t line;
  double weight;

  auto operator<=>(const ListedEdge&) const = default;
};

constexpr std::array end_names{std::pair("source", "target"), std::pair("from", "to")};

struct EdgeColumns {
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight{};
  char decimal = '.';
};

/// Nodes are the data's ids, unless more of them are row numbers, which count from `first`.
RowKey node_key(Table& edges, const EdgeColumns& columns, const Dataset& data, std::size_t first,
                bool must_be_ids, Remarks& notes) {
  RowKey numbers(data.problem.labels.rows(), first);
  if (!data.schema.id) return numbers;
  RowKey ids(*data.schema.id);
  bool same = true;
  for (std::size_t row = 0; row < data.ids.size(); ++row) {
    ids.add(data.ids[row]);
    same = same && numbers.find(data.ids[row]) == row;
  }
  if (same) return numbers;
  if (must_be_ids) return ids;
  std::ptrdiff_t lead = 0;
  edges.for_each_row([&](const Row& row) {
    for (const std::string& node : {row.text(columns.source), row.text(columns.target)})
      lead += (ids.find(node) ? 1 : 0) - (numbers.find(node) ? 1 : 0);
  });
  notes.push_back(
      lead >= 0 ? remark(Topic::mended, "took the nodes as the ids in {}", excerpt(*data.schema.id))
                : remark(Topic::graph, "took the nodes as row numbers, from {}", first));
  return lead >= 0 ? ids : numbers;
}

EdgeColumns find_ends(const Table& table, bool has_header) {
  if (!has_header && table.names().size() >= 2) return {};
  for (const auto& [source, target] : end_names) {
    if (table.find(source) && table.find(target)) return {*table.find(source), *table.find(target)};
  }
  fail("{} needs the columns source and target, but has {}", table.file(), excerpts(table.names()));
}

/// Weights are fractions or small counts, in no order.
bool may_be_times(const ColumnSurvey& survey) {
  const bool sorted = survey.numbers >= 10 && survey.rises + 1 == survey.numbers;
  return survey.least >= 1e8 || (survey.whole && (survey.most > 1000 || sorted));
}

/// The column of a header that is named as a weight. Throws if another might be one.
std::optional<std::size_t> find_named_weight(const Table& table,
                                             const std::vector<ColumnSurvey>& surveys) {
  if (table.find("weight")) return table.find("weight");
  std::vector<std::size_t> named;
  std::vector<std::size_t> unclear;
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    const std::string& name = table.header()[i];
    if (surveys[i].numbers == 0 || surveys[i].least == surveys[i].most) continue;
    if (is_among(name, {"w", "value", "count", "score", "sim"}) ||
        has_part_among(name, {"weight", "similarity", "affinity", "strength"})) {
      named.push_back(i);
    } else if (!named_as_id(name, i == 0) &&
               !has_part_among(name, {"time", "date", "year", "type", "kind", "label", "key"})) {
      unclear.push_back(i);
    }
  }
  if (named.size() == 1) return named[0];
  if (named.empty() && unclear.empty()) return {};
  fail(
      "in {}, the column {} may or may not weigh the edges; call it weight if more means closer, "
      "or else delete it",
      table.file(), excerpt(table.names()[named.empty() ? unclear[0] : named[0]]));
}

/// Without a header it is the third column, which temporal graphs use for the time. `start` has any
/// comments.
std::optional<std::size_t> find_unnamed_weight(const Table& table, const ColumnSurvey& third,
                                               std::string_view start) {
  // Each line may end in a delimiter.
  if (third.present() == 0) return {};
  const bool announced =
      has_part_among(start, {"weight"}) && !has_part_among(start, {"unweighted"});
  if (!announced && third.least < third.most && may_be_times(third)) {
    fail(
        "the third column of {} may hold weights or times; say which with a first line that names "
        "the columns source, target, and weight or time",
        table.file());
  }
  return 2;
}

/// An edge may be listed again, in either direction, but only with the same weight.
void drop_repeats(std::vector<ListedEdge>& edges, const std::string& file) {
  std::ranges::sort(edges);
  const auto same = [&](const ListedEdge& a, const ListedEdge& b) {
    if (a.low != b.low || a.high != b.high) return false;
    if (a.weight == b.weight) return true;
    fail(
        "{}, lines {} and {} give one edge the weights {} and {}; edges have no direction, so "
        "combine the two",
        file, a.line, b.line, a.weight, b.weight);
  };
  edges.erase(std::unique(edges.begin(), edges.end(), same), edges.end());
}

Graph graph_of_edges(const std::vector<ListedEdge>& edges, std::size_t nodes) {
  arma::umat places(2, edges.size());
  arma::vec weights(edges.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    places(0, i) = edges[i].high;
    places(1, i) = edges[i].low;
    weights[i] = edges[i].weight;
  }
  const arma::sp_mat lower(places, weights, nodes, nodes);
  return Graph(lower + lower.t());
}

/// Collects edges from the rows of a table.
struct EdgeList {
  void add(const Table& table, const Row& row, const EdgeColumns& columns, const RowKey& nodes) {
    if (row.blank()) return;
    const std::size_t a = nodes.require(table, row, columns.source, hint);
    const std::size_t b = nodes.require(table, row, columns.target, hint);
    double weight = 1;
    if (columns.weight)
      weight = read_number(row.text(*columns.weight), columns.decimal).value_or(-1);
    if (weight < 0 || weight > max_magnitude) {
      fail("{} is not a weight: that is a number, not negative, and at most {}",
           table.sighting(row, *columns.weight), max_magnitude);
    }
    loops += a == b ? 1 : 0;
    if (a != b) edges.push_back({std::min(a, b), std::max(a, b), row.place.line, weight});
    if (edges.size() % 1'000'000 == 999'999) {
      require_room(table.file(), edges.size() / table.fraction_read(), 8);
    }
  }

  std::vector<ListedEdge> edges;
  std::size_t loops = 0;
  std::string hint =
      "; if another column of the data names the nodes, give it with " + option("id");
};

/// "%%MatrixMarket matrix coordinate FIELD SYMMETRY", comments, "ROWS COLUMNS ENTRIES", and then
/// "ROW COLUMN [VALUE]" for each entry.
EdgeList read_matrix_market(InputFile& file, const Dataset& data, Remarks& notes) {
  LineReader lines(file);
  std::string mark, object, storage, field, symmetry;
  std::istringstream(folded(lines.next().value_or(""))) >> mark >> object >> storage >> field >>
      symmetry;
  if (object != "matrix" || storage != "coordinate" ||
      (field != "real" && field != "integer" && field != "pattern") ||
      (symmetry != "general" && symmetry != "symmetric")) {
    fail(
        "{}: a graph needs a coordinate matrix that is real, integer or pattern, and general or "
        "symmetric",
        lines.place().text());
  }
  std::optional<std::string_view> sizes = lines.next();
  while (sizes && (trim(*sizes).empty() || sizes->starts_with('%'))) sizes = lines.next();
  std::size_t height = 0, width = 0, entries = 0;
  const std::size_t rows = data.problem.labels.rows();
  if (!(std::istringstream(std::string(sizes.value_or(""))) >> height >> width >> entries)) {
    fail("{} does not give the matrix's rows, columns and entries", lines.place().text());
  }
  if (height != rows || width != rows) {
    fail("{}: the matrix is {} × {}, but the data has {}", lines.place().text(), height, width,
         count_of(rows, "row"));
  }
  EdgeList list;
  if (entries == 0) return list;
  Table table(delimited_source(
      file, {.delimiter = ' ', .header = false, .first_line = lines.place().line + 1}, "%"));
  const std::size_t cells = field == "pattern" ? 2 : 3;
  if (table.names().size() != cells)
    fail("{}: each entry of a {} matrix needs {} numbers", file.name(), field, cells);
  const EdgeColumns columns{0, 1, cells == 3 ? std::optional<std::size_t>(2) : std::nullopt};
  const RowKey nodes = node_key(table, columns, data, 1, false, notes);
  table.for_each_row([&](const Row& row) { list.add(table, row, columns, nodes); });
  if (const std::size_t found = list.edges.size() + list.loops; found != entries) {
    fail("{} has {}, but promises {}", file.name(), count_of(found, "entry", "entries"), entries);
  }
  return list;
}

/// The table of a text file, and whether it has a header. SNAP's lists have comments instead.
std::pair<std::unique_ptr<Source>, bool> open_edge_text(InputFile& file, bool commented) {
  std::string_view marks = commented ? "#%" : "";
  TableLayout layout = find_layout(file, {}, marks);
  if (commented && layout.header.size() < 2) layout = find_layout(file, {.delimiter = ' '}, marks);
  const std::vector<std::string>& first = layout.header;
  const auto names_an_end = [](const std::string& cell) {
    return std::ranges::count(end_names, folded(cell), [](auto ends) { return ends.first; }) > 0;
  };
  const bool numbers = first.size() >= 2 && parse_number(first[0]) && parse_number(first[1]);
  const bool has_header =
      first.size() < 2 || (commented ? std::ranges::any_of(first, names_an_end) : !numbers);
  if (numbers) marks = "#%";
  const ReadOptions form{
      .delimiter = layout.delimiter, .header = has_header, .first_line = layout.first_line};
  return {delimited_source(file, form, marks), has_header};
}

EdgeList read_edge_list(InputFile& file, const Dataset& data, const ReadOptions& options,
                        Remarks& notes) {
  const Format format = detect_format(file, options.encoding);
  const std::string bytes = file.start(1000);
  std::string_view start = bytes;
  drop_prefix(start, byte_order_mark);
  start = trim(start);
  if (folded(start.substr(0, 14)) == "%%matrixmarket") return read_matrix_market(file, data, notes);
  auto [source, has_header] = has_own_columns(format)
                                  ? std::pair(open_source(file, format, {}), true)
                                  : open_edge_text(file, start.find_first_of("#%") == 0);
  Table table(std::move(source));
  EdgeColumns columns = find_ends(table, has_header);
  if (table.names().size() > 2) {
    std::vector<ColumnSurvey> surveys(table.names().size());
    surveys[columns.source].skip = surveys[columns.target].skip = true;
    survey_columns(table, Blanks({}), surveys, false);
    columns.weight = has_header ? find_named_weight(table, surveys)
                                : find_unnamed_weight(table, surveys[2], start);
    if (columns.weight) {
      const auto mark = options.decimal ? options.decimal
                                        : decimal_mark({&surveys[*columns.weight]},
                                                       table.layout().delimiter, {}, notes);
      columns.decimal = mark.value_or('.');
    }
    if (columns.weight && has_header && columns.weight != table.find("weight")) {
      notes.push_back(remark(Topic::mended, "took {} as the edges' weights",
                             excerpt(table.names()[*columns.weight])));
    }
  }
  const RowKey nodes = node_key(table, columns, data, 0, options.id.has_value(), notes);
  EdgeList list;
  table.for_each_row([&](const Row& row) { list.add(table, row, columns, nodes); });
  return list;
}

}  // namespace

Graph read_edges(const Dataset& data, const ReadOptions& options, const Context& context,
                 Remarks& notes) {
  InputFile file(*options.graph, context);
  EdgeList list = read_edge_list(file, data, options, notes);
  const std::size_t listed = list.edges.size();
  drop_repeats(list.edges, file.name());
  if (listed > list.edges.size()) {
    notes.push_back(
        remark(Topic::graph, "merged {}", count_of(listed - list.edges.size(), "repeated edge")));
  }
  if (list.loops > 0) {
    notes.push_back(
        remark(Topic::graph, "left out {} from a node to itself", count_of(list.loops, "edge")));
  }
  return graph_of_edges(list.edges, data.problem.labels.rows());
}

}  // namespace semisup
