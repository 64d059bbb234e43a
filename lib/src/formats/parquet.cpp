#include "formats/parquet.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <charconv>

#include "core/fail.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "formats/arrow_abi.hpp"
#include "formats/frame_source.hpp"
#include "formats/sources.hpp"
#include "table/cell_text.hpp"

namespace semisup {
namespace {

std::optional<std::int64_t> exact_integer(std::string_view text) {
  std::int64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return std::to_string(value) == text ? std::optional(value) : std::nullopt;
}

/// Codes such as 007, and ids of more digits than a float keeps, are not numbers.
std::optional<double> exact_number(std::string_view text) {
  const std::size_t digits = leading_digits(text);
  return digits > 15 || (digits > 1 && text[0] == '0') ? std::nullopt : parse_number(text);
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
  explicit StreamedParquet(InputFile& file)
      : file_(file),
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
    rows_ = opened_parquet(name(), [&] { return module.open_path(name(), stream); }).rows;
    return import_arrow(stream, name(), file_.context(), take);
  }

  InputFile& file_;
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

std::unique_ptr<Source> parquet_source(InputFile& file) {
  const ParquetModule& module = parquet_module(file.name());
  const std::string work = "reading " + file.name();
  require_memory(file.stored_bytes(), work, "fit on a sample of the rows");
  std::string bytes = file.start(file.most_bytes());
  ArrowArrayStream stream{};
  const ParquetSize size =
      opened_parquet(file.name(), [&] { return module.open(std::move(bytes), stream); });
  const auto owner = releasing(stream);
  // A few bytes can stand for billions of equal values, so the promise is checked first.
  require_room(file.name(), size.rows, 0);
  require_memory(16 * size.values + size.expanded_bytes, work, "fit on a sample of the rows");
  return frame_source(import_arrow(stream, file.name(), file.context()), file.context());
}

std::unique_ptr<Source> streamed_parquet_source(InputFile& file) {
  return std::make_unique<StreamedParquet>(file);
}

ParquetColumn parquet_column(std::string name, const std::vector<std::string_view>& texts,
                             const std::vector<std::string_view>& pattern) {
  const auto fits = [&](auto read) {
    return !std::ranges::all_of(pattern, &std::string_view::empty) &&
           std::ranges::all_of(pattern,
                               [&](std::string_view text) { return text.empty() || read(text); });
  };
  const auto column = [&](auto read) -> ParquetColumn {
    std::vector<decltype(read(""))> cells(texts.size());
    std::ranges::transform(texts, cells.begin(), read);
    return {std::move(name), std::move(cells)};
  };
  if (fits(exact_integer)) return column(exact_integer);
  if (fits(exact_number)) return column(exact_number);
  return column([](std::string_view text) {
    return text.empty() ? std::nullopt : std::optional<std::string>(text);
  });
}

}  // namespace semisup
