#include "formats/parquet.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "formats/arrow_abi.hpp"
#include "formats/frame_source.hpp"
#include "formats/sources.hpp"
#include "table/cell_text.hpp"
#include "table/column_names.hpp"

namespace semisup {
namespace {

std::optional<std::int64_t> exact_integer(std::string_view text) {
  std::int64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return std::to_string(value) == text ? std::optional(value) : std::nullopt;
}

/// Codes such as 007, phone numbers, and ids of more digits than a float keeps, are not numbers.
std::optional<double> measured_number(std::string_view text) {
  const std::size_t digits = leading_digits(text.substr(text.starts_with('+') ? 1 : 0));
  const bool is_phone = text.starts_with('+') && digits > 6;
  return digits > 15 || is_phone || (digits > 1 && text[0] == '0') ? std::nullopt
                                                                   : parse_number(text);
}

/// Only if it is spelled as that number is, so that 1.1 and 1.10 stay two names.
std::optional<double> exact_number(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (text.ends_with(".0")) text.remove_suffix(2);
  return number && fmt::to_string(*number) == text ? number : std::nullopt;
}

/// The columns not to decode. Those that are ignored may still be repeated, or be a label file's
/// keys.
std::vector<std::string> unused_columns(const ReadOptions& options) {
  return options.keep_cells || !options.label_files.empty() ? std::vector<std::string>()
                                                            : options.ignore;
}

/// Declines the `unused`, and lists them in `declined`.
ColumnFilter all_but(const std::vector<std::string>& unused, std::vector<std::string>& declined) {
  return [&](const std::string& name) {
    if (!is_named_in(unused, name)) return true;
    declined.push_back(name);
    return false;
  };
}

/// `open` calls the module.
ParquetSize opened_parquet(const std::string& file, const std::function<ParquetSize()>& open) {
  try {
    return open();
  } catch (const std::exception& error) {
    fail("{} is cut off, damaged or not a Parquet file: {}", file, error.what());
  }
}

class StreamedParquet final : public Source {
 public:
  StreamedParquet(InputFile& file, const ReadOptions& options)
      : file_(file),
        unused_(unused_columns(options)),
        layout_(frame_source(read([](const FrameData&) { return false; }), {})->layout()) {}

  const std::string& name() const override { return file_.name(); }
  const TableLayout& layout() const override { return layout_; }
  double fraction_read() const override { return done_ / rows_; }

  void for_each_row(const RowVisitor& visit, bool /*with_last_blanks*/) override {
    done_ = 0;
    Row placed;
    const auto visit_placed = [&](const Row& row) {
      placed = row;
      placed.place = {name(), done_++, row.place.unit};
      visit(placed);
    };
    read([&](FrameData batch) {
      frame_source(std::move(batch), file_.context())->for_each_row(visit_placed, false);
      return true;
    });
  }

 private:
  FrameData read(const std::function<bool(FrameData)>& take) {
    const ParquetModule& module = parquet_module(name());
    ArrowArrayStream stream{};
    std::vector<std::string> declined;
    rows_ = opened_parquet(name(), [&] {
              return module.open_path(name(), all_but(unused_, declined), stream);
            }).rows;
    FrameData frame = import_arrow(stream, name(), file_.context(), take);
    std::ranges::copy(declined, std::back_inserter(frame.unreadable));
    return frame;
  }

  InputFile& file_;
  std::vector<std::string> unused_;
  double rows_ = 0;
  std::size_t done_ = 0;
  TableLayout layout_;
};

}  // namespace

const ParquetModule& parquet_module(const std::string& file) {
  static const char here = 0;
  Dl_info library{};
  dladdr(&here, &library);
  const auto path =
      std::filesystem::path(library.dli_fname).replace_filename("libsemisup_parquet.so");
  if (!std::filesystem::exists(path)) {
    fail(
        "{} is a Parquet file, and this semisup was built without Arrow's library for those. Use "
        "CSV, or build it with `./run parquet`, or with libparquet and -DParquet_ROOT=PREFIX",
        file);
  }
  void* const handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* const module = handle != nullptr ? dlsym(handle, "semisup_parquet") : nullptr;
  if (module == nullptr)
    fail("cannot load Parquet for {}: {}", file,
         dlerror());  // NOLINT(concurrency-mt-unsafe): glibc's is safe
  return *static_cast<const ParquetModule*>(module);
}

bool names_parquet(const std::filesystem::path& file) {
  return folded(file.extension().string()) == ".parquet";
}

std::unique_ptr<Source> parquet_source(InputFile& file, const ReadOptions& options) {
  const ParquetModule& module = parquet_module(file.name());
  const std::string work = "reading " + file.name();
  require_memory(file.stored_bytes(), work, "fit on a sample of the rows");
  std::string bytes = file.start(file.most_bytes());
  ArrowArrayStream stream{};
  const std::vector<std::string> unused = unused_columns(options);
  std::vector<std::string> declined;
  const ParquetSize size = opened_parquet(file.name(), [&] {
    return module.open(std::move(bytes), all_but(unused, declined), stream);
  });
  const auto owner = releasing(stream);
  // A few bytes can stand for billions of equal values, so the promise is checked first.
  require_room(file.name(), size.rows, 0);
  require_memory(16 * size.values + size.expanded_bytes, work, "fit on a sample of the rows");
  FrameData frame = import_arrow(stream, file.name(), file.context());
  std::ranges::copy(declined, std::back_inserter(frame.unreadable));
  return frame_source(std::move(frame), file.context());
}

std::unique_ptr<Source> streamed_parquet_source(InputFile& file, const ReadOptions& options) {
  return std::make_unique<StreamedParquet>(file, options);
}

std::vector<std::string> columns_beside(const Schema& model, const std::filesystem::path& file,
                                        const ReadOptions& options) {
  std::error_code unused;
  if (model.columns.empty() || !names_parquet(file) ||
      !std::filesystem::is_regular_file(file, unused))
    return {};
  std::set<std::string> features;
  for (const Column& column : model.columns) features.insert(folded(column.name));
  std::vector<std::string> others;
  for (const auto& name : {model.id, model.label, options.id, options.label})
    others.push_back(name.value_or(""));
  for (const VoteSource& source : model.sources) {
    others.push_back(source.name);
    std::ranges::copy(source.columns, std::back_inserter(others));
  }
  std::set<std::string> found;
  std::vector<std::string> beside;
  const ColumnFilter sort_out = [&](const std::string& name) {
    if (features.contains(folded(name))) {
      found.insert(folded(name));
    } else if (!is_label_name(name) && !is_named_in(others, trim(name))) {
      beside.push_back(name);
    }
    return false;
  };
  ArrowArrayStream stream{};
  const auto owner = releasing(stream);
  try {
    parquet_module(file).open_path(file, sort_out, stream);
  } catch (const std::exception&) {
    return {};  // the reader says what is wrong
  }
  return found == features ? beside : std::vector<std::string>();
}

Holding holding_of(const Dataset& data, std::string_view column) {
  if (std::ranges::count(data.text_columns, column) > 0) return Holding::text;
  const Schema& schema = data.schema;
  const auto feature = std::ranges::find(schema.columns, column, &Column::name);
  const bool names = feature != schema.columns.end()
                         ? feature->kind() != ColumnKind::number
                         : column == schema.label || column == schema.id || named_as_id(column);
  return names ? Holding::names : Holding::measurements;
}

ParquetColumn parquet_column(std::string name, const std::vector<std::string_view>& texts,
                             const std::vector<std::string_view>& pattern, Holding holding) {
  const auto fits = [&](auto read) {
    return holding != Holding::text && !std::ranges::all_of(pattern, &std::string_view::empty) &&
           std::ranges::all_of(pattern,
                               [&](std::string_view text) { return text.empty() || read(text); });
  };
  const auto column = [&](auto read) -> ParquetColumn {
    std::vector<decltype(read(""))> cells(texts.size());
    std::ranges::transform(texts, cells.begin(), read);
    return {std::move(name), std::move(cells)};
  };
  if (fits(exact_integer)) return column(exact_integer);
  const auto number = holding == Holding::names ? exact_number : measured_number;
  if (fits(number)) return column(number);
  return column([](std::string_view text) {
    return text.empty() ? std::nullopt : std::optional<std::string>(text);
  });
}

}  // namespace semisup
