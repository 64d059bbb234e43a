#include "frames.hpp"

#include <semisup/frame.hpp>

namespace semisup::python {
namespace {

using Paths = std::vector<std::filesystem::path>;

template <class Value>
std::vector<Value> to_list(const Array<Value>& values) {
  return {values.data(), values.data() + values.size()};
}

Frame from_arrow(const py::capsule& capsule) {
  auto* stream =
      static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
  if (stream == nullptr) throw py::error_already_set();
  return interruptibly({}, [&](const Context& context) { return Frame("X", *stream, context); });
}

/// The arguments of scipy.sparse.csr_array.
py::object to_python(const arma::sp_mat& matrix) {
  const auto indices = [](const arma::uword* first, std::size_t count) {
    return Array<py::ssize_t>(Array<arma::uword>(static_cast<py::ssize_t>(count), first));
  };
  const Array<double> values(static_cast<py::ssize_t>(matrix.n_nonzero), matrix.values);
  return py::make_tuple(py::make_tuple(values, indices(matrix.row_indices, matrix.n_nonzero),
                                       indices(matrix.col_ptrs, matrix.n_cols + 1)),
                        py::make_tuple(matrix.n_cols, matrix.n_rows));
}

py::object to_python(const Features& features) {
  if (features.is_sparse()) return to_python(features.sparse());
  return Array<double>({features.rows(), features.dimensions()}, features.dense().memptr());
}

auto fields_of(Column& it) {
  return std::tie(it.name, it.categories, it.terms, it.idf, it.length, it.scale, it.marks_gaps,
                  it.dates);
}

auto fields_of(Schema& it) {
  return std::tie(it.classes, it.columns, it.label, it.id, it.missing, it.dimensions,
                  it.first_index, it.literal, it.sparse);
}

/// Pickles a struct as the tuple of its fields.
template <class Struct>
py::class_<Struct> picklable(py::module_& core, const char* name) {
  const auto load = [](const py::tuple& state) {
    Struct value;
    std::size_t next = 0;
    std::apply(
        [&](auto&... field) {
          ((field = state[next++].cast<std::remove_cvref_t<decltype(field)>>()), ...);
        },
        fields_of(value));
    return value;
  };
  const auto save = [](Struct& value) {
    return py::tuple(py::cast(fields_of(value), py::return_value_policy::copy));
  };
  return py::class_<Struct>(core, name).def(py::pickle(save, load)).def("__reduce__", reduce);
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
  const auto is_plain = [is_number](const Schema& schema) {
    return schema.missing.empty() && std::ranges::all_of(schema.columns, [&](const Column& it) {
             return is_number(it) && !it.marks_gaps;
           });
  };
  py::enum_<DateOrder>(core, "DateOrder").def("__reduce__", [](const py::object& self) {
    return py::make_tuple(py::type::of(self), py::make_tuple(py::int_(self)));
  });
  picklable<Column>(core, "Column");
  picklable<Schema>(core, "Schema")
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
      .def_property_readonly("is_plain", is_plain)
      .def("find", find_columns);
}

void bind_read_options(py::module_& core) {
  py::enum_<Format>(core, "Format")
      .value("auto", Format::automatic)
      .value("table", Format::table)
      .value("libsvm", Format::libsvm)
      .value("npy", Format::npy)
      .value("idx", Format::idx)
      .value("arff", Format::arff)
      .value("parquet", Format::parquet);
  py::class_<ReadOptions>(core, "ReadOptions")
      .def(py::init<>())
      .def_readwrite("label", &ReadOptions::label)
      .def_readwrite("id", &ReadOptions::id)
      .def_readwrite("ignore", &ReadOptions::ignore)
      .def_readwrite("numeric", &ReadOptions::numeric)
      .def_readwrite("categorical", &ReadOptions::categorical)
      .def_readwrite("unlabeled", &ReadOptions::unlabeled)
      .def_readwrite("missing", &ReadOptions::missing)
      .def_readwrite("label_file", &ReadOptions::label_files)
      .def_readwrite("graph", &ReadOptions::graph)
      .def_readwrite("format", &ReadOptions::format)
      .def_readwrite("delimiter", &ReadOptions::delimiter)
      .def_readwrite("decimal", &ReadOptions::decimal)
      .def_readwrite("header", &ReadOptions::header)
      .def_readwrite("first_line", &ReadOptions::first_line)
      .def_readwrite("keep_cells", &ReadOptions::keep_cells)
      .def_readwrite("text", &ReadOptions::text)
      .def_readwrite("weight", &ReadOptions::weight)
      .def_readwrite("literal", &ReadOptions::literal)
      .def_readwrite("keep_table", &ReadOptions::keep_table)
      .def_readwrite("group", &ReadOptions::group)
      .def_readwrite("labels_optional", &ReadOptions::labels_optional);
}

void bind_rows(py::module_& core) {
  const auto of_problem = [](auto member, auto convert) {
    return [=](const Dataset& data) { return convert(data.problem.*member); };
  };
  const auto of_graph = [](const std::optional<Graph>& graph) -> py::object {
    return graph ? to_python(graph->weights()) : py::none();
  };
  const py::class_<Table> opaque(core, "Table");
  py::class_<Dataset>(core, "Rows")
      .def_readonly("notes", &Dataset::notes)
      .def_readonly("warnings", &Dataset::warnings)
      .def_readonly("ids", &Dataset::ids)
      .def_property_readonly("schema", [](const Dataset& data) { return data.schema; })
      .def_property_readonly("table", [](const Dataset& data) { return Table{data.table}; })
      .def_property_readonly("features",
                             [](const Dataset& data) { return to_python(data.problem.features); })
      .def_property_readonly("labels", of_problem(&Problem::labels, to_codes))
      .def_property_readonly("graph", of_problem(&Problem::graph, of_graph))
      .def_property_readonly("weights", of_problem(&Problem::weights, to_array<double>))
      .def_property_readonly("groups", of_problem(&Problem::groups, to_array<arma::uword>))
      .def_property_readonly("audited", of_problem(&Problem::audited, to_array<arma::uword>));
}

void bind_frame(py::module_& core) {
  py::class_<Frame>(core, "Frame")
      .def(py::init([](std::size_t rows) { return Frame("X", rows); }))
      .def_static("from_arrow", from_arrow)
      .def("add_numbers",
           [](Frame& frame, std::string name, const Array<double>& numbers) {
             frame.add_numbers(std::move(name), to_list(numbers));
           })
      .def("add_lists",
           [](Frame& frame, std::string name, const Array<double>& numbers,
              const Array<std::size_t>& starts) {
             frame.add_lists(std::move(name), to_list(numbers), to_list(starts));
           })
      .def("add_texts",
           [](Frame& frame, std::string name, const std::vector<std::string_view>& texts,
              const Array<std::uint32_t>& codes, bool categorical) {
             frame.add_texts(std::move(name), texts, to_list(codes), categorical);
           })
      .def("add_unreadable", &Frame::add_unreadable)
      .def_property_readonly("names", &Frame::names)
      .def("read",
           [](Frame& frame, const ReadOptions& options, const Settings& settings) {
             return interruptibly(settings, std::bind_front(&Frame::read, &frame, options));
           })
      .def("read_for",
           [](Frame& frame, const Schema& schema, const Settings& settings) {
             return interruptibly(settings, std::bind_front(&Frame::read_for, &frame, schema));
           })
      .def("read_cells", [](Frame& frame) {
        return interruptibly({}, std::bind_front(&Frame::read_cells, &frame));
      });
}

}  // namespace

void bind_frames(py::module_& core) {
  bind_schema(core);
  bind_read_options(core);
  bind_rows(core);
  bind_frame(core);
  core.def("read_files",
           [](const Paths& files, const ReadOptions& options, const Settings& settings) {
             return interruptibly(settings, std::bind_front(read_datasets, files, options));
           });
  core.def("read_files_for", [](const Paths& files, const Schema& schema,
                                const ReadOptions& options, const Settings& settings) {
    return interruptibly(settings, std::bind_front(read_new_rows, files, schema, options));
  });
  core.def("canonical", canonical_label);
  core.def("is_blank", means_no_label);
  core.def("label_warnings", [](const Texts& classes, const py::object& counts, std::size_t rows,
                                const Texts& blanks) {
    return label_warnings(classes, to_vector<arma::uword>(counts), rows, blanks);
  });
}

}  // namespace semisup::python
