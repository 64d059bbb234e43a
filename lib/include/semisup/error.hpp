#pragma once

#include <memory>
#include <semisup/export.hpp>
#include <semisup/remark.hpp>
#include <stdexcept>

namespace semisup {

/// The base of everything that the library throws. The message names the cause.
class SEMISUP_API Error : public std::runtime_error {
 public:
  explicit Error(const Remark& message);

  /// what() as data, with the options that it names.
  const Remark& message() const { return *message_; }

 private:
  std::shared_ptr<const Remark> message_;
};

/// A spec or an option is unknown, malformed or out of range, whatever the data.
class SEMISUP_API OptionError : public Error {
 public:
  using Error::Error;
};

/// The data, or a file, cannot be used as it is.
class SEMISUP_API DataError : public Error {
 public:
  using Error::Error;
};

/// A computation broke down on this data, such as a factorization. Another method may succeed.
class SEMISUP_API NumericalError : public DataError {
 public:
  using DataError::DataError;
};

/// The caller asked to stop, through Context::stop.
class SEMISUP_API Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace semisup
