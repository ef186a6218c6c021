#include "http/json_transcoder.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_format.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace belfry::http {
namespace {

using Field = google::protobuf::FieldDescriptor;
using Wire = google::protobuf::internal::WireFormatLite;

// One pass over the bytes. It relies on the items of a list being together, as they are in what
// protobuf writes.
class JsonTranscoder {
 public:
  explicit JsonTranscoder(std::string_view serialized)
      : input_(reinterpret_cast<const uint8_t*>(serialized.data()),
               static_cast<int>(serialized.size())) {
    json_.reserve(serialized.size() * 8);
  }

  std::string Run(const google::protobuf::Descriptor& type) && {
    CopyObject(type);
    return std::move(json_);
  }

 private:
  void CopyObject(const google::protobuf::Descriptor& type) {
    json_ += '{';
    for (uint32_t tag = input_.ReadTag(); tag != 0;) {
      const Field* field = type.FindFieldByNumber(Wire::GetTagFieldNumber(tag));
      if (field == nullptr) {  // From a record that a later release has written.
        Wire::SkipField(&input_, tag);
        tag = input_.ReadTag();
      } else {
        tag = CopyField(*field, tag);
      }
    }
    EndWith('}');
  }

  // Returns the tag after it.
  uint32_t CopyField(const Field& field, uint32_t tag) {
    json_.append(1, '"').append(field.json_name()).append(field.is_repeated() ? "\":[" : "\":");
    uint32_t next = tag;
    for (; next == tag; next = input_.ReadTag()) {
      field.is_packed() ? CopyPacked(field) : CopyItem(field);
    }
    if (field.is_repeated()) {
      EndWith(']');
      json_ += ',';
    }
    return next;
  }

  void CopyPacked(const Field& field) {
    const auto outer = input_.ReadLengthAndPushLimit();
    while (input_.BytesUntilLimit() > 0) CopyItem(field);
    input_.PopLimit(outer);
  }

  void CopyItem(const Field& field) {
    CopyValue(field);
    json_ += ',';
  }

  void EndWith(char bracket) {
    if (json_.back() == ',') json_.pop_back();
    json_ += bracket;
  }

  void CopyValue(const Field& field) {
    switch (field.type()) {
      case Field::TYPE_BOOL:
        json_ += Read<bool, Wire::TYPE_BOOL>() ? "true" : "false";
        return;
      case Field::TYPE_INT32:
        return Add(Read<int32_t, Wire::TYPE_INT32>());
      case Field::TYPE_SINT32:
        return Add(Read<int32_t, Wire::TYPE_SINT32>());
      case Field::TYPE_SFIXED32:
        return Add(Read<int32_t, Wire::TYPE_SFIXED32>());
      case Field::TYPE_UINT32:
        return Add(Read<uint32_t, Wire::TYPE_UINT32>());
      case Field::TYPE_FIXED32:
        return Add(Read<uint32_t, Wire::TYPE_FIXED32>());
      case Field::TYPE_INT64:
        return AddQuoted(Read<int64_t, Wire::TYPE_INT64>());
      case Field::TYPE_SINT64:
        return AddQuoted(Read<int64_t, Wire::TYPE_SINT64>());
      case Field::TYPE_SFIXED64:
        return AddQuoted(Read<int64_t, Wire::TYPE_SFIXED64>());
      case Field::TYPE_UINT64:
        return AddQuoted(Read<uint64_t, Wire::TYPE_UINT64>());
      case Field::TYPE_FIXED64:
        return AddQuoted(Read<uint64_t, Wire::TYPE_FIXED64>());
      case Field::TYPE_FLOAT:
        return AddReal(Read<float, Wire::TYPE_FLOAT>());
      case Field::TYPE_DOUBLE:
        return AddReal(Read<double, Wire::TYPE_DOUBLE>());
      case Field::TYPE_ENUM:
        return AddEnum(*field.enum_type(), Read<int, Wire::TYPE_ENUM>());
      case Field::TYPE_STRING:
        return AddText(ReadBytes());
      case Field::TYPE_BYTES:
        return AddText(absl::Base64Escape(ReadBytes()));
      case Field::TYPE_GROUP:
      case Field::TYPE_MESSAGE:
        const auto outer = input_.ReadLengthAndPushLimit();
        CopyObject(*field.message_type());
        return input_.PopLimit(outer);
    }
  }

  template <typename Value, Wire::FieldType Type>
  Value Read() {
    Value value{};
    Wire::ReadPrimitive<Value, Type>(&input_, &value);
    return value;
  }

  const std::string& ReadBytes() {
    Wire::ReadBytes(&input_, &bytes_);
    return bytes_;
  }

  void Add(auto number, auto... format) {
    std::array<char, 32> digits{};
    json_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number, format...).ptr);
  }

  void AddQuoted(auto number) {
    json_ += '"';
    Add(number);
    json_ += '"';
  }

  void AddReal(auto number) {
    if (std::isfinite(number)) return Add(number, std::chars_format::general);
    if (std::isnan(number)) return AddText("NaN");
    AddText(number > 0 ? "Infinity" : "-Infinity");
  }

  void AddEnum(const google::protobuf::EnumDescriptor& type, int number) {
    const google::protobuf::EnumValueDescriptor* value = type.FindValueByNumber(number);
    if (value == nullptr) return Add(number);
    json_.append(1, '"').append(value->name()).append(1, '"');
  }

  void AddText(std::string_view text) {
    json_ += '"';
    for (const char c : text) {
      if (c == '\n') {
        json_ += "\\n";
      } else if (static_cast<unsigned char>(c) < ' ') {
        absl::StrAppendFormat(&json_, "\\u%04x", c);
      } else {
        if (c == '"' || c == '\\') json_ += '\\';
        json_ += c;
      }
    }
    json_ += '"';
  }

  google::protobuf::io::CodedInputStream input_;
  std::string bytes_;
  std::string json_;
};

}  // namespace

std::string TranscodeToJson(const google::protobuf::Descriptor& type, std::string_view serialized) {
  return JsonTranscoder(serialized).Run(type);
}

}  // namespace belfry::http
