#include <algorithm>
#include <cmath>
#include <sstream>

#include "columns/column_survey.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "data/limits.hpp"
#include "formats/table_layout.hpp"
#include "joins/row_names.hpp"
#include "reading/readers.hpp"

namespace semisup {
namespace {

struct ListedEdge {
  std::size_t low;
  std::size_t high;
  std::size_t line;
  double weight;

  auto operator<=>(const ListedEdge&) const = default;
};

/// Edges name rows by the caller's id column, or else by row number.
RowNames node_names(const ReadOptions& options, Dataset& data) {
  if (options.id) return RowNames(data.ids);
  for (std::size_t row = 0; row < data.ids.size(); ++row) {
    if (canonical(data.ids[row]) == std::to_string(row)) continue;
    data.warnings.push_back(fmt::format(
        "the edges are taken to name rows by number, from 0; if they use the column {}, name "
        "it with --id",
        excerpt(*data.schema.id)));
    break;
  }
  return {data.problem.labels.rows(),
          "; if nodes have names of their own, give their column with --id"};
}

/// A matrix counts the rows from 1. Where the ids are those same numbers, they say which row is
/// which.
RowNames matrix_names(const ReadOptions& options, const Dataset& data) {
  const std::size_t rows = data.problem.labels.rows();
  const auto is_index = [&](const std::string& id) {
    const double number = parse_number(id).value_or(0);
    return number >= 1 && number <= rows && number == std::floor(number);
  };
  return options.id && std::ranges::all_of(data.ids, is_index) ? RowNames(data.ids)
                                                               : RowNames(rows, {}, 1);
}

constexpr std::array end_names{std::pair("source", "target"), std::pair("from", "to")};

struct EdgeColumns {
  std::size_t source;
  std::size_t target;
  std::optional<std::size_t> weight;
};

EdgeColumns find_edge_columns(const Table& table, bool has_header, Dataset& data) {
  const std::size_t width = table.names().size();
  if (!has_header && width >= 2) {
    return {0, 1, width > 2 ? std::optional<std::size_t>(2) : std::nullopt};
  }
  for (const auto& [source, target] : end_names) {
    if (!table.find(source) || !table.find(target)) continue;
    const EdgeColumns columns{*table.find(source), *table.find(target), table.find("weight")};
    if (!columns.weight && width - std::ranges::count(table.header(), "") > 2) {
      data.warnings.push_back(table.file() +
                              " has no column called weight, so every edge weighs 1");
    }
    return columns;
  }
  fail("{} needs the columns source and target, but has {}", table.file(), excerpts(table.names()));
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
  void add(const Table& table, const Row& row, const EdgeColumns& columns, const RowNames& nodes,
           char decimal) {
    const std::size_t a = nodes.find(table, row, columns.source);
    const std::size_t b = nodes.find(table, row, columns.target);
    double weight = 1;
    if (columns.weight) weight = read_number(row.text(*columns.weight), decimal).value_or(-1);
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
};

/// "%%MatrixMarket matrix coordinate FIELD SYMMETRY", comments, "ROWS COLUMNS ENTRIES", and then
/// "ROW COLUMN [VALUE]" for each entry.
EdgeList read_matrix_market(InputFile& file, const ReadOptions& options, const Dataset& data) {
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
  Table table(delimited_source(file, {.header = false, .first_line = lines.place().line + 1}, "%"));
  const std::size_t cells = field == "pattern" ? 2 : 3;
  if (table.names().size() != cells)
    fail("{}: each entry of a {} matrix needs {} numbers", file.name(), field, cells);
  const EdgeColumns columns{0, 1, cells == 3 ? std::optional<std::size_t>(2) : std::nullopt};
  const RowNames nodes = matrix_names(options, data);
  table.for_each_row([&](const Row& row) {
    if (!row.blank()) list.add(table, row, columns, nodes, '.');
  });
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

EdgeList read_edge_list(InputFile& file, const ReadOptions& options, Dataset& data) {
  const Format format = detect_format(file);
  const std::string bytes = file.start(100);
  std::string_view start = bytes;
  drop_prefix(start, "\xEF\xBB\xBF");
  start = trim(start);
  if (folded(start.substr(0, 14)) == "%%matrixmarket")
    return read_matrix_market(file, options, data);
  auto [source, has_header] = format == Format::parquet || format == Format::arff
                                  ? std::pair(open_source(file, format, {}), true)
                                  : open_edge_text(file, start.find_first_of("#%") == 0);
  Table table(std::move(source));
  EdgeColumns columns = find_edge_columns(table, has_header, data);
  std::vector<ColumnSurvey> surveys(table.names().size(), {.skip = true});
  if (columns.weight) {
    surveys[*columns.weight].skip = false;
    survey_columns(table, Blanks({}), surveys, false);
    // Each line may end in a delimiter.
    if (!has_header && surveys[*columns.weight].present() == 0) columns.weight.reset();
  }
  const char decimal =
      !columns.weight   ? '.'
      : options.decimal ? *options.decimal
                        : decimal_mark({&surveys[*columns.weight]}, table.layout().delimiter, data);
  const RowNames nodes = node_names(options, data);
  EdgeList list;
  table.for_each_row([&](const Row& row) {
    if (!row.blank()) list.add(table, row, columns, nodes, decimal);
  });
  return list;
}

}  // namespace

void read_edges(const ReadOptions& options, const Context& context, Dataset& data) {
  InputFile file(*options.graph, context);
  auto [edges, loops] = read_edge_list(file, options, data);
  const std::size_t listed = edges.size();
  drop_repeats(edges, file.name());
  if (listed > edges.size()) {
    data.notes.push_back(
        fmt::format("merged {}", count_of(listed - edges.size(), "repeated edge")));
  }
  if (loops > 0) {
    data.notes.push_back(fmt::format("left out {} from a node to itself", count_of(loops, "edge")));
  }
  data.problem.graph = graph_of_edges(edges, data.problem.labels.rows());
}

}  // namespace semisup
