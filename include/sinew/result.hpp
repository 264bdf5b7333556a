#pragma once

#include <optional>
#include <stdexcept>
#include <utility>
#include <variant>

#include "sinew/export.hpp"

namespace SINEW_EXPORT sinew {

/// Bad input or a missing resource. `what()` is one line: the file, the place and the cause.
/// A broken precondition is the caller's bug, and throws `std::invalid_argument` instead.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A value, or the reason why there is none.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : content_(std::move(value)) {}
  Result(Error error) : content_(std::move(error)) {}

  explicit operator bool() const { return content_.index() == 0; }

  /// Returns the error. Call it only when there is no value.
  const Error& error() const { return std::get<Error>(content_); }

  /// Returns the value, or throws the error if there is none.
  const T& value() const& {
    if (!*this) throw Error(error());
    return std::get<T>(content_);
  }
  T value() && {
    if (!*this) throw Error(error());
    return std::get<T>(std::move(content_));
  }

 private:
  std::variant<T, Error> content_;
};

/// The result of an operation that gives no value: success, or the reason why it failed.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }
  const Error& error() const { return error_.value(); }
  /// Throws the error, if there is one.
  void value() const {
    if (error_) throw Error(*error_);
  }

 private:
  std::optional<Error> error_;
};

}  // namespace sinew
