#pragma once

#include <stdexcept>

namespace semisup {

/// The base of everything that the library throws. The message names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A spec or an option is unknown, malformed or out of range, whatever the data.
class OptionError : public Error {
 public:
  using Error::Error;
};

/// The data, or a file, cannot be used as it is.
class DataError : public Error {
 public:
  using Error::Error;
};

/// A computation broke down on this data, such as a factorization. Another method may succeed.
class NumericalError : public DataError {
 public:
  using DataError::DataError;
};

/// The caller asked to stop, through Context::stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace semisup
