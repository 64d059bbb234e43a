#include "frames.hpp"

#include "io/arrow_abi.hpp"
#include "io/class_names.hpp"
#include "io/frame.hpp"
#include "io/readers.hpp"
#include "io/record_bytes.hpp"
#include "io/schema_record.hpp"
#include "table/encoder.hpp"

namespace semisup::python {
namespace {

using Texts = std::vector<std::string>;

template <class Value>
std::vector<Value> to_list(const Array<Value>& values) {
  return {values.data(), values.data() + values.size()};
}

void add_numbers(Frame& frame, std::string name, const Array<double>& numbers) {
  frame.columns.push_back({std::move(name), CellType::number, to_list(numbers)});
}

void add_lists(Frame& frame, std::string name, const Array<double>& numbers,
               const Array<std::size_t>& starts) {
  frame.columns.push_back({std::move(name), CellType::list, to_list(numbers), to_list(starts)});
}

void add_texts(Frame& frame, std::string name, const std::vector<std::string_view>& texts,
               const Array<Code>& codes, bool categorical) {
  FrameColumn column{.name = std::move(name),
                     .type = categorical ? CellType::category : CellType::unknown,
                     .codes = to_list(codes)};
  for (const std::string_view text : texts) column.texts.push_back(text);
  frame.columns.push_back(std::move(column));
}

Frame from_arrow(const py::capsule& capsule) {
  void* stream = PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream");
  if (stream == nullptr) throw py::error_already_set();
  const py::gil_scoped_release release;
  return import_arrow(*static_cast<ArrowArrayStream*>(stream), "X", {});
}

/// An array, or the arguments of scipy.sparse.csr_array.
py::object to_python(const Features& features) {
  if (!features.is_sparse()) {
    return Array<double>({features.rows(), features.dimensions()}, features.dense().memptr());
  }
  const arma::sp_mat& matrix = features.sparse();
  const auto indices = [](const arma::uword* first, std::size_t count) {
    return Array<py::ssize_t>(Array<arma::uword>(static_cast<py::ssize_t>(count), first));
  };
  const Array<double> values(static_cast<py::ssize_t>(matrix.n_nonzero), matrix.values);
  return py::make_tuple(py::make_tuple(values, indices(matrix.row_indices, matrix.n_nonzero),
                                       indices(matrix.col_ptrs, matrix.n_cols + 1)),
                        py::make_tuple(matrix.n_cols, matrix.n_rows));
}

/// Takes the frame's contents.
Dataset read_frame(Frame& frame, const ReadOptions& options, Purpose purpose, const Schema& schema,
                   const Context& context) {
  return interruptibly(context, [&](const Context& run) {
    Table table(frame_source(std::move(frame), run));
    Dataset data{.schema = schema};
    read_table(table, options, purpose, run, data);
    return data;
  });
}

std::vector<std::size_t> find_named(const Schema& schema, const Texts& names) {
  Frame frame{"X"};
  for (const std::string& name : names) frame.columns.push_back({name});
  return find_columns(Table(frame_source(std::move(frame), {})), schema.columns);
}

Texts label_warnings(const Texts& classes, const py::object& counts, std::size_t rows,
                     const Texts& blanks) {
  Texts warnings;
  warn_of_odd_classes(classes, to_vector<arma::uword>(counts), rows, warnings);
  warn_of_mixed_blanks({blanks.begin(), blanks.end()}, warnings);
  return warnings;
}

void bind_schema(py::module_& core) {
  const auto names_of = [](auto wanted) {
    return [wanted](const Schema& schema) {
      Texts names;
      for (const Column& column : schema.columns) {
        if (wanted(column)) names.push_back(column.name);
      }
      return names;
    };
  };
  const auto is_number = [](const Column& it) {
    return it.kind() == ColumnKind::number && !it.dates;
  };
  const auto to_bytes = [](const Schema& schema) {
    std::string bytes;
    encode_record(schema_record(schema), bytes);
    return py::bytes(bytes);
  };
  py::class_<Schema>(core, "Schema")
      .def(py::init([](const Texts& numbers) {
        Schema schema;
        for (const std::string& name : numbers) schema.columns.push_back({name});
        return schema;
      }))
      .def_readwrite("classes", &Schema::classes)
      .def_readwrite("label", &Schema::label)
      .def_readonly("literal", &Schema::literal)
      .def_readonly("dimensions", &Schema::dimensions)
      .def_property_readonly("columns", names_of([](const Column&) { return true; }))
      .def_property_readonly("numbers", names_of(is_number))
      .def_property_readonly("is_plain",
                             [is_number](const Schema& schema) {
                               return needs_no_encoding(schema) && schema.missing.empty() &&
                                      std::ranges::all_of(schema.columns, is_number);
                             })
      .def("find", find_named)
      .def(py::pickle(to_bytes, [](const py::bytes& bytes) {
        return load_schema(decode_record(std::string_view(bytes)));
      }));
}

}  // namespace

void bind_frames(py::module_& core) {
  bind_schema(core);
  const py::class_<TypedTable, std::shared_ptr<TypedTable>> opaque(core, "Table");
  py::class_<Dataset>(core, "Rows")
      .def_readonly("notes", &Dataset::notes)
      .def_readonly("warnings", &Dataset::warnings)
      .def_property_readonly("schema", [](const Dataset& data) { return data.schema; })
      .def_property_readonly("features",
                             [](const Dataset& data) { return to_python(data.problem.features); })
      .def_property_readonly("groups",
                             [](const Dataset& data) {
                               const arma::uvec& groups = data.problem.groups;
                               return Array<arma::uword>(static_cast<py::ssize_t>(groups.n_elem),
                                                         groups.memptr());
                             })
      .def_property_readonly("table", [](const Dataset& data) {
        return std::const_pointer_cast<TypedTable>(data.table);
      });
  py::class_<Frame>(core, "Frame")
      .def(py::init([](std::size_t rows) { return Frame{"X", rows}; }))
      .def_static("from_arrow", from_arrow)
      .def("add_numbers", add_numbers)
      .def("add_lists", add_lists)
      .def("add_texts", add_texts)
      .def("add_unreadable",
           [](Frame& frame, const std::string& name) { frame.unreadable.push_back(name); })
      .def_property_readonly("names",
                             [](const Frame& frame) {
                               Texts names;
                               std::ranges::transform(frame.columns, std::back_inserter(names),
                                                      &FrameColumn::name);
                               return names;
                             })
      .def("read",
           [](Frame& frame, const Texts& text, const Texts& numeric, const Texts& literal,
              const std::optional<std::string>& group, const Context& context) {
             ReadOptions options{
                 .numeric = numeric, .text = text, .literal = literal, .keep_table = true};
             options.group = group;
             return read_frame(frame, options, Purpose::fit_chosen_columns, {}, context);
           })
      .def("read_for", [](Frame& frame, const Schema& schema, const Context& context) {
        return read_frame(frame, {}, Purpose::predict, schema, context);
      });
  core.def("canonical", canonical);
  core.def("is_blank", [](std::string_view text) { return Blanks({}).is_usual(text); });
  core.def("label_warnings", label_warnings);
}

}  // namespace semisup::python
