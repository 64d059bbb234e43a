#include <semisup/frame.hpp>

#include "bindings.hpp"

namespace semisup::python {
namespace {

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
             return is_number(it) && !it.marks_gaps && !it.gap_code;
           });
  };
  const auto sources_of = [](const Schema& schema) {
    Texts names;
    for (const VoteSource& source : schema.sources) names.push_back(source.name);
    return names;
  };
  py::class_<Schema>(core, "DataSchema")
      .def(py::init([](const Texts& numbers) {
        Schema schema;
        for (const std::string& name : numbers) schema.columns.push_back({name});
        return schema;
      }))
      .def_readwrite("classes", &Schema::classes)
      .def_readwrite("label", &Schema::label)
      .def_readwrite("literal", &Schema::literal)
      .def_readonly("dimensions", &Schema::dimensions)
      .def_property_readonly("columns", names_of([](const Column&) { return true; }))
      .def_property_readonly("numbers", names_of(is_number))
      .def_property_readonly("sources", sources_of)
      .def_property_readonly("is_plain", is_plain)
      .def("find", find_columns)
      .def("match_classes", match_classes);
}

void bind_read_options(py::module_& core) {
  py::enum_<Format>(core, "Format")
      .value("auto", Format::automatic)
      .value("table", Format::table)
      .value("libsvm", Format::libsvm)
      .value("npy", Format::npy)
      .value("idx", Format::idx)
      .value("arff", Format::arff)
      .value("xlsx", Format::xlsx)
      .value("jsonl", Format::json_lines)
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
      .def_readwrite("encoding", &ReadOptions::encoding)
      .def_readwrite("tab", &ReadOptions::tab)
      .def_readwrite("keep_cells", &ReadOptions::keep_cells)
      .def_readwrite("text", &ReadOptions::text)
      .def_readwrite("weight", &ReadOptions::weight)
      .def_readwrite("literal", &ReadOptions::literal)
      .def_readwrite("keep_table", &ReadOptions::keep_table)
      .def_readwrite("group", &ReadOptions::group)
      .def_readwrite("vote", &ReadOptions::votes)
      .def_readwrite("labels_optional", &ReadOptions::labels_optional);
}

void bind_dataset(py::module_& core) {
  py::class_<Dataset> dataset(core, "Dataset");
  const auto of_problem = [&]<class Value>(const char* name, Value Problem::* member) {
    dataset.def_property(
        name, [member](const Dataset& data) { return data.problem.*member; },
        [member](Dataset& data, Value value) { data.problem.*member = std::move(value); });
  };
  of_problem("labels", &Problem::labels);
  of_problem("weights", &Problem::weights);
  of_problem("groups", &Problem::groups);
  of_problem("shares", &Problem::shares);
  of_problem("rest", &Problem::rest);
  of_problem("audited", &Problem::audited);
  of_problem("suggested", &Problem::suggested);
  const auto create = [](Schema schema, const Features& features) {
    schema.dimensions = features.dimensions();
    return Dataset{{.features = features, .columns = column_spans(schema)}, std::move(schema)};
  };
  const auto graph_of = [](const Dataset& data) {
    return data.problem.graph ? to_python(data.problem.graph->weights()) : py::none();
  };
  const auto set_graph = [](Dataset& data, const std::optional<arma::sp_mat>& weights) {
    if (!weights) return;
    data.problem.graph = Graph(*weights);
    data.blank.reset();  // their links are something to go by
  };
  using CastVotes = std::optional<std::pair<arma::sp_mat, Texts>>;
  const auto votes_of = [](const Dataset& data) {
    const Votes& votes = data.problem.votes;
    return votes.empty() ? CastVotes() : std::pair(votes.cast(), votes.names());
  };
  const auto set_votes = [](Dataset& data, const CastVotes& votes) {
    if (votes) data.problem.votes = Votes(votes->first, votes->second);
  };
  dataset.def(py::init(create), py::keep_alive<1, 3>())
      .def_property_readonly("features", [](const Dataset& data) { return data.problem.features; })
      .def_property_readonly("rows",
                             [](const Dataset& data) { return data.problem.features.rows(); })
      .def_property("graph", graph_of, set_graph)
      .def_property("votes", votes_of, set_votes)
      .def_readonly("schema", &Dataset::schema)
      .def_readwrite("ids", &Dataset::ids)
      .def_readwrite("blank", &Dataset::blank)
      .def_readwrite("off_topic", &Dataset::off_topic)
      .def_readwrite("notes", &Dataset::notes)
      .def_readwrite("warnings", &Dataset::warnings);
}

void bind_frame(py::module_& core) {
  const auto from_arrow = [](const std::string& name, const py::capsule& capsule) {
    auto* stream =
        static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
    if (stream == nullptr) throw py::error_already_set();
    return interruptibly({}, [&](const Context& context) { return Frame(name, *stream, context); });
  };
  py::class_<Frame>(core, "Frame")
      .def(py::init([](const std::string& name, std::size_t rows) { return Frame(name, rows); }))
      .def_static("from_arrow", from_arrow)
      .def("add_numbers",
           [](Frame& frame, std::string name, const Array<double>& numbers) {
             frame.add_numbers(std::move(name), to_vector(numbers));
           })
      .def("add_lists",
           [](Frame& frame, std::string name, const Array<double>& numbers,
              const Array<std::size_t>& starts) {
             frame.add_lists(std::move(name), to_vector(numbers), to_vector(starts));
           })
      .def("add_texts",
           [](Frame& frame, std::string name, const std::vector<std::string_view>& texts,
              const Array<std::uint32_t>& codes, bool categorical) {
             frame.add_texts(std::move(name), texts, to_vector(codes), categorical);
           })
      .def("add_unreadable", &Frame::add_unreadable)
      .def_property_readonly("names", &Frame::names)
      .def("read",
           [](Frame& frame, const Labels& labels, const Texts& classes, const ReadOptions& options,
              const Settings& run) {
             return interruptibly(
                 run, std::bind_front(&Frame::read_voted, &frame, labels, classes, options));
           })
      .def("give_votes",
           [](Frame& frame, Dataset& data, const ReadOptions& options, const Settings& run) {
             run_apart(run,
                       [&](const Context& context) { frame.give_votes(data, options, context); });
           })
      .def("read_for",
           [](Frame& frame, const Schema& schema, const Settings& run) {
             return interruptibly(run, std::bind_front(&Frame::read_for, &frame, schema));
           })
      .def("read_cells", [](Frame& frame) {
        return interruptibly({}, std::bind_front(&Frame::read_cells, &frame));
      });
}

}  // namespace

void bind_data(py::module_& core) {
  bind_schema(core);
  bind_read_options(core);
  bind_dataset(core);
  bind_frame(core);
  py::class_<FoundClasses>(core, "FoundClasses")
      .def_readonly("names", &FoundClasses::names)
      .def_readonly("labels", &FoundClasses::labels)
      .def_readonly("notes", &FoundClasses::notes)
      .def_readonly("warnings", &FoundClasses::warnings);
  core.def("find_classes",
           [](const Texts& spellings, const arma::uvec& counts, const ReadOptions& options) {
             return interruptibly(
                 {}, [&](const Context&) { return find_classes(spellings, counts, options); });
           });
  core.def("read_files", [](const Paths& files, const ReadOptions& options, const Settings& run) {
    return interruptibly(run, std::bind_front(read_datasets, files, options));
  });
  core.def("join_labels", [](Dataset& data, const ReadOptions& options) {
    run_apart({}, [&](const Context& context) { join_labels(data, options, context); });
  });
}

}  // namespace semisup::python
