#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>

#include <numeric>
#include <stdexcept>

#include "formats/parquet_module.hpp"

namespace semisup {
namespace {

void check(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <class Value>
Value checked(arrow::Result<Value> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

/// Keeps the file's reader alive, and lets no damaged batch through.
class CheckedBatches final : public arrow::RecordBatchReader {
 public:
  CheckedBatches(std::unique_ptr<parquet::arrow::FileReader> file, const std::vector<int>& leaves)
      : file_(std::move(file)) {
    std::vector<int> groups(file_->num_row_groups());
    std::iota(groups.begin(), groups.end(), 0);
    batches_ = checked(file_->GetRecordBatchReader(groups, leaves));
  }

  std::shared_ptr<arrow::Schema> schema() const override { return batches_->schema(); }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    try {
      ARROW_RETURN_NOT_OK(batches_->ReadNext(batch));
      return *batch ? (*batch)->ValidateFull() : arrow::Status::OK();
    } catch (const std::exception& error) {
      return arrow::Status::IOError(error.what());
    }
  }

 private:
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
};

void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const parquet::arrow::SchemaField& child : field.children) add_leaves(child, leaves);
}

/// Arrow refuses a null among lists of a fixed size, as Polars writes embeddings, and has no option
/// to take them as the plain lists that the file holds.
void allow_null_lists(const parquet::arrow::SchemaField& column) {
  const std::shared_ptr<arrow::DataType> type = column.field->type();
  if (type->id() != arrow::Type::FIXED_SIZE_LIST) return;
  const_cast<parquet::arrow::SchemaField&>(column).field =
      column.field->WithType(arrow::list(type->field(0)));
}

ParquetSize open_file(std::shared_ptr<arrow::io::RandomAccessFile> bytes,
                      const ColumnFilter& wanted, ArrowArrayStream& stream) {
  // Arrow's own allocator and threads would reserve gigabytes of addresses.
  parquet::ReaderProperties pages(arrow::system_memory_pool());
  pages.set_page_checksum_verification(true);
  pages.enable_buffered_stream();  // a group of rows may itself be larger than memory
  parquet::ArrowReaderProperties columns(/*use_threads=*/false);
  columns.set_pre_buffer(false);
  columns.set_batch_size(4096);
  // Nanoseconds end in the year 2262, and Spark's "for ever" is 9999-12-31.
  columns.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
  parquet::arrow::FileReaderBuilder builder;
  check(builder.Open(std::move(bytes), pages));
  const auto metadata = builder.raw_reader()->metadata();
  auto file =
      checked(builder.memory_pool(arrow::system_memory_pool())->properties(columns)->Build());
  std::vector<int> leaves;
  for (const parquet::arrow::SchemaField& column : file->manifest().schema_fields) {
    allow_null_lists(column);
    if (wanted(column.field->name())) add_leaves(column, leaves);
  }
  ParquetSize size;
  for (int i = 0; i < metadata->num_row_groups(); ++i) {
    const auto group = metadata->RowGroup(i);
    size.rows += group->num_rows();
    for (const int leaf : leaves) {
      const auto chunk = group->ColumnChunk(leaf);
      size.values += chunk->num_values();
      size.expanded_bytes += chunk->total_uncompressed_size();
    }
  }
  check(arrow::ExportRecordBatchReader(std::make_shared<CheckedBatches>(std::move(file), leaves),
                                       &stream));
  return size;
}

ParquetSize open_bytes(std::string bytes, const ColumnFilter& wanted, ArrowArrayStream& stream) {
  return open_file(
      std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(std::move(bytes))),
      wanted, stream);
}

ParquetSize open_path(const std::string& path, const ColumnFilter& wanted,
                      ArrowArrayStream& stream) {
  return open_file(checked(arrow::io::ReadableFile::Open(path, arrow::system_memory_pool())),
                   wanted, stream);
}

template <class Value>
std::shared_ptr<arrow::Array> array_of(const ParquetColumn::Cells<Value>& cells) {
  typename arrow::CTypeTraits<Value>::BuilderType builder(arrow::system_memory_pool());
  for (const std::optional<Value>& cell : cells)
    check(cell ? builder.Append(*cell) : builder.AppendNull());
  return checked(builder.Finish());
}

class Sink final : public arrow::io::OutputStream {
 public:
  using arrow::io::OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t size) override {
    pending.append(static_cast<const char*>(data), size);
    written_ += size;
    return arrow::Status::OK();
  }
  arrow::Result<std::int64_t> Tell() const override { return written_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

  std::string pending;

 private:
  std::int64_t written_ = 0;
};

class Writer final : public ParquetWriter {
 public:
  explicit Writer(std::function<void(std::string_view)> put) : put_(std::move(put)) {}

  void write(const std::vector<ParquetColumn>& columns) override {
    arrow::FieldVector fields;
    arrow::ArrayVector arrays;
    for (const auto& [name, cells] : columns) {
      arrays.push_back(std::visit([](const auto& typed) { return array_of(typed); }, cells));
      fields.push_back(arrow::field(name, arrays.back()->type()));
    }
    const auto schema = arrow::schema(fields);
    if (!file_) {
      parquet::WriterProperties::Builder properties;
      properties.memory_pool(arrow::system_memory_pool())
          ->max_row_group_length(65536)  // a group is held in memory until it is full
          ->compression(parquet::Compression::SNAPPY);
      file_ = checked(parquet::arrow::FileWriter::Open(*schema, arrow::system_memory_pool(), sink_,
                                                       properties.build()));
    }
    if (!schema->Equals(*file_->schema())) throw std::runtime_error("a column changed its type");
    check(file_->WriteRecordBatch(*arrow::RecordBatch::Make(schema, arrays[0]->length(), arrays)));
    put_(std::exchange(sink_->pending, {}));
  }

  void close() override {
    if (!file_) throw std::runtime_error("no rows were written");
    check(file_->Close());
    put_(sink_->pending);
  }

 private:
  std::function<void(std::string_view)> put_;
  std::shared_ptr<Sink> sink_ = std::make_shared<Sink>();
  std::unique_ptr<parquet::arrow::FileWriter> file_;
};

std::unique_ptr<ParquetWriter> make_writer(std::function<void(std::string_view)> put) {
  return std::make_unique<Writer>(std::move(put));
}

}  // namespace
}  // namespace semisup

extern "C" const semisup::ParquetModule semisup_parquet{semisup::open_bytes, semisup::open_path,
                                                        semisup::make_writer};
