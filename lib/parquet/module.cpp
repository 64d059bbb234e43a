#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>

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
  explicit CheckedBatches(std::unique_ptr<parquet::arrow::FileReader> file)
      : file_(std::move(file)), batches_(checked(file_->GetRecordBatchReader())) {}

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

ParquetSize open_file(std::shared_ptr<arrow::io::RandomAccessFile> bytes,
                      ArrowArrayStream& stream) {
  // Arrow's own allocator and threads would reserve gigabytes of addresses.
  parquet::ReaderProperties pages(arrow::system_memory_pool());
  pages.set_page_checksum_verification(true);
  pages.enable_buffered_stream();  // a group of rows may itself be larger than memory
  parquet::ArrowReaderProperties columns(/*use_threads=*/false);
  columns.set_pre_buffer(false);
  columns.set_batch_size(4096);
  parquet::arrow::FileReaderBuilder builder;
  check(builder.Open(std::move(bytes), pages));
  const auto metadata = builder.raw_reader()->metadata();
  ParquetSize size;
  for (int i = 0; i < metadata->num_row_groups(); ++i) {
    const auto group = metadata->RowGroup(i);
    size.rows += group->num_rows();
    size.expanded_bytes += group->total_byte_size();
    for (int j = 0; j < group->num_columns(); ++j)
      size.values += group->ColumnChunk(j)->num_values();
  }
  auto file =
      checked(builder.memory_pool(arrow::system_memory_pool())->properties(columns)->Build());
  check(arrow::ExportRecordBatchReader(std::make_shared<CheckedBatches>(std::move(file)), &stream));
  return size;
}

ParquetSize open_bytes(std::string bytes, ArrowArrayStream& stream) {
  return open_file(
      std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(std::move(bytes))),
      stream);
}

ParquetSize open_path(const std::string& path, ArrowArrayStream& stream) {
  return open_file(checked(arrow::io::ReadableFile::Open(path, arrow::system_memory_pool())),
                   stream);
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
