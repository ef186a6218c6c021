#include "connection/text_check.h"

#include <bit>
#include <string_view>
#include <vector>

namespace belfry {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

bool IsUtf8(std::string_view text) {
  constexpr uint32_t kLeastOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  for (size_t i = 0; i < text.size();) {
    const auto first = static_cast<unsigned char>(text[i++]);
    const int length = std::countl_one(first);
    if (length == 0) continue;
    if (length == 1 || length > 4) return false;
    uint32_t code = first & (0x7f >> length);
    for (int read = 1; read < length; ++read) {
      if (i == text.size() || (text[i] & 0xc0) != 0x80) return false;
      code = code << 6 | (text[i++] & 0x3f);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < kLeastOfLength[length] || code > 0x10ffff || surrogate) return false;
  }
  return true;
}

bool HoldsOnlyUtf8(const Message& message, const FieldDescriptor* field) {
  const auto& reflection = *message.GetReflection();
  if (!field->is_repeated()) return IsUtf8(reflection.GetString(message, field));
  for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
    if (!IsUtf8(reflection.GetRepeatedString(message, field, i))) return false;
  }
  return true;
}

std::vector<const Message*> MessagesOf(const Message& message, const FieldDescriptor* field) {
  const auto& reflection = *message.GetReflection();
  if (!field->is_repeated()) return {&reflection.GetMessage(message, field)};
  std::vector<const Message*> parts(reflection.FieldSize(message, field));
  for (int i = 0; i < std::ssize(parts); ++i) {
    parts[i] = &reflection.GetRepeatedMessage(message, field, i);
  }
  return parts;
}

}  // namespace

std::optional<Error> CheckText(const Message& request) {
  std::vector<const FieldDescriptor*> fields;
  request.GetReflection()->ListFields(request, &fields);
  for (const FieldDescriptor* field : fields) {
    if (field->type() == FieldDescriptor::TYPE_STRING && !HoldsOnlyUtf8(request, field)) {
      return Error{ErrorCode::kInvalid, "INVALID_FIELD",
                   std::string(field->name()) + " must be UTF-8"};
    }
    if (field->type() != FieldDescriptor::TYPE_MESSAGE) continue;
    for (const Message* part : MessagesOf(request, field)) {
      if (auto error = CheckText(*part)) return error;
    }
  }
  return std::nullopt;
}

}  // namespace belfry
