#pragma once

#include <string>
#include <utility>
#include <variant>

namespace belfry::levels {

// A place in a level's file.
struct Position {
  std::string file;
  int line = 0;    // From 1; 0 for the whole file.
  int column = 0;  // From 1, in characters; 0 for the whole line.
};

// Why a file cannot be used.
struct Error {
  Position where;
  std::string message;     // Safe to print.
  bool not_found = false;  // The file `where.file` does not exist.
};

// A value, or the reason why there is none.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : held_(std::move(value)) {}      // NOLINT(google-explicit-constructor)
  Result(Error error) : held_(std::move(error)) {}  // NOLINT(google-explicit-constructor)

  bool ok() const { return held_.index() == 0; }
  const Error& error() const { return std::get<Error>(held_); }

  T& operator*() { return std::get<T>(held_); }
  const T& operator*() const { return std::get<T>(held_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

 private:
  std::variant<T, Error> held_;
};

}  // namespace belfry::levels
