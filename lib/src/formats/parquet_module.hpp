#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

struct ArrowArrayStream;

// What lib/parquet offers. It is a module that is loaded on first use, since Arrow's library is
// large and optional. Its functions throw std::exception.

namespace semisup {

struct ParquetColumn {
  template <class Value>
  using Cells = std::vector<std::optional<Value>>;

  std::string name;
  std::variant<Cells<std::string>, Cells<std::int64_t>, Cells<double>> cells{};
};

class ParquetWriter {
 public:
  virtual ~ParquetWriter() = default;
  /// The next rows. Each call has the same columns.
  virtual void write(const std::vector<ParquetColumn>& columns) = 0;
  virtual void close() = 0;
};

/// What a file says that it holds.
struct ParquetSize {
  double rows = 0;
  double values = 0;
  double expanded_bytes = 0;
};

/// Is asked once of each column's name. Any that it declines is neither decoded nor in the stream.
using ColumnFilter = std::function<bool(const std::string&)>;

struct ParquetModule {
  /// Opens a file's bytes as a stream, which the caller must release.
  ParquetSize (*open)(std::string bytes, const ColumnFilter& wanted, ArrowArrayStream& stream);
  /// The same for a file that is read as the stream goes.
  ParquetSize (*open_path)(const std::string& path, const ColumnFilter& wanted,
                           ArrowArrayStream& stream);
  std::unique_ptr<ParquetWriter> (*writer)(std::function<void(std::string_view)> put);
};

}  // namespace semisup
