#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace belfry::content {

// FNV-1a over each text's length and bytes.
class Hash {
 public:
  void Add(std::string_view text) {
    AddBytes(std::to_string(text.size()) + ":");
    AddBytes(text);
  }

  uint64_t value() const { return value_; }

 private:
  void AddBytes(std::string_view bytes) {
    for (const unsigned char byte : bytes) value_ = (value_ ^ byte) * 0x100000001b3;
  }

  uint64_t value_ = 0xcbf29ce484222325;
};

}  // namespace belfry::content
