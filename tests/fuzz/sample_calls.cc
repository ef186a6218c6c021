#include "fuzz/sample_calls.h"

#include <absl/strings/str_cat.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>

#include <memory>
#include <stdexcept>

#include "fuzz/properties.h"

namespace belfry::fuzz {
namespace {

namespace protobuf = google::protobuf;
using Field = protobuf::FieldDescriptor;

// In protobuf's text format.
std::string SampleOf(const Field& field) {
  if (field.cpp_type() == Field::CPPTYPE_STRING) return R"("my:marta")";
  if (field.cpp_type() == Field::CPPTYPE_DOUBLE) return "1.5";
  return "1";
}

// No request's type contains itself. Of a oneof, the last field stays.
void Fill(protobuf::Message& message) {
  const protobuf::Reflection& reflection = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const Field* field = message.GetDescriptor()->field(i);
    if (field->message_type() == nullptr) {
      Require(protobuf::TextFormat::ParseFieldValueFromString(SampleOf(*field), field, &message),
              "each field has a sample", field->full_name());
    } else {
      Fill(field->is_repeated() ? *reflection.AddMessage(&message, field)
                                : *reflection.MutableMessage(&message, field));
    }
  }
}

void AddCalls(const protobuf::MethodDescriptor& method, Inputs& calls) {
  const std::unique_ptr<protobuf::Message> message(
      protobuf::MessageFactory::generated_factory()->GetPrototype(method.input_type())->New());
  Fill(*message);
  std::string json;
  Require(protobuf::util::MessageToJsonString(*message, &json).ok(), "each sample has JSON");

  const bool is_stream = method.server_streaming();
  for (const auto& [format, body] :
       {std::pair("json", json), std::pair("proto", message->SerializeAsString())}) {
    calls[absl::StrCat(method.full_name(), " in ", format)] = absl::StrCat(
        "POST /", method.service()->full_name(), "/", method.name(), "\ncontent-type: application/",
        is_stream ? "connect+" : "", format, "\n\n", is_stream ? Enveloped(0, body) : body);
  }
}

}  // namespace

Inputs SampleCalls() {
  Inputs calls;
  for (const char* name :
       {"belfry.v1.AdminService", "belfry.v1.DirectorService", "belfry.v1.WorldService"}) {
    const auto* service = protobuf::DescriptorPool::generated_pool()->FindServiceByName(name);
    if (service == nullptr) throw std::logic_error(std::string(name) + " is not linked in");
    for (int i = 0; i < service->method_count(); ++i) AddCalls(*service->method(i), calls);
  }
  return calls;
}

std::string Enveloped(char flags, const std::string& message) {
  std::string envelope(1, flags);
  for (int shift = 24; shift >= 0; shift -= 8) {
    envelope += static_cast<char>(message.size() >> shift);
  }
  return envelope + message;
}

}  // namespace belfry::fuzz
