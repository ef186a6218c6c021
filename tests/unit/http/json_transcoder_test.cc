#include "http/json_transcoder.h"

#include <gmock/gmock.h>
#include <google/protobuf/util/json_util.h>
#include <json/reader.h>

#include <limits>
#include <sstream>

#include "api/method_table.h"
#include "belfry/v1/clock.pb.h"
#include "support/seeded_random.h"

namespace belfry::http {
namespace {

namespace protobuf = google::protobuf;
using Field = protobuf::FieldDescriptor;

template <typename Value>
Value AnyOf(test::SeededRandom& rng, const std::vector<Value>& values) {
  return values[rng.Uniform<size_t>(0, values.size() - 1)];
}

template <typename Number>
Number AnyNumber(test::SeededRandom& rng) {
  using Limits = std::numeric_limits<Number>;
  return AnyOf<Number>(rng, {0, 1, 100'000, Limits::lowest(), Limits::max(), Limits::infinity(),
                             Limits::quiet_NaN(), Number{1} / 3});
}

void Fill(protobuf::Message& message, test::SeededRandom& rng, int depth);

// Sets the field, or adds an item to it.
void Put(protobuf::Message& to, const Field* field, test::SeededRandom& rng, int depth) {
  using Mirror = protobuf::Reflection;
  const Mirror& mirror = *to.GetReflection();
  const auto put = [&](auto add, auto set, const auto& value) {
    (mirror.*(field->is_repeated() ? add : set))(&to, field, value);
  };
  switch (field->cpp_type()) {
    case Field::CPPTYPE_BOOL:
      return put(&Mirror::AddBool, &Mirror::SetBool, rng.OneIn(2));
    case Field::CPPTYPE_INT32:
      return put(&Mirror::AddInt32, &Mirror::SetInt32, AnyNumber<int32_t>(rng));
    case Field::CPPTYPE_UINT32:
      return put(&Mirror::AddUInt32, &Mirror::SetUInt32, AnyNumber<uint32_t>(rng));
    case Field::CPPTYPE_INT64:
      return put(&Mirror::AddInt64, &Mirror::SetInt64, AnyNumber<int64_t>(rng));
    case Field::CPPTYPE_UINT64:
      return put(&Mirror::AddUInt64, &Mirror::SetUInt64, AnyNumber<uint64_t>(rng));
    case Field::CPPTYPE_FLOAT:
      return put(&Mirror::AddFloat, &Mirror::SetFloat, AnyNumber<float>(rng));
    case Field::CPPTYPE_DOUBLE:
      return put(&Mirror::AddDouble, &Mirror::SetDouble, AnyNumber<double>(rng));
    case Field::CPPTYPE_ENUM:
      return put(&Mirror::AddEnumValue, &Mirror::SetEnumValue, AnyOf<int>(rng, {0, 1, 2, 999, -1}));
    case Field::CPPTYPE_STRING:
      return put(&Mirror::AddString, &Mirror::SetString,
                 AnyOf<std::string>(rng, {"", "a,", "\"\\/\n\t\x01\x7F", "Zoë 🐓", {'\0', '}'}}));
    case Field::CPPTYPE_MESSAGE:
      return Fill(*(field->is_repeated() ? mirror.AddMessage(&to, field)
                                         : mirror.MutableMessage(&to, field)),
                  rng, depth + 1);
  }
}

void Fill(protobuf::Message& message, test::SeededRandom& rng, int depth) {
  for (int i = 0; i < message.GetDescriptor()->field_count() && depth < 7; ++i) {
    const Field* field = message.GetDescriptor()->field(i);
    const int count = rng.Uniform<int>(0, field->is_repeated() ? 2 : 1);
    for (int item = 0; item < count; ++item) Put(message, field, rng, depth);
  }
}

Json::Value Parsed(const std::string& text) {
  Json::CharReaderBuilder strict;
  Json::CharReaderBuilder::strictMode(&strict.settings_);
  std::istringstream input(text);
  Json::Value json;
  EXPECT_TRUE(Json::parseFromStream(strict, input, &json, nullptr)) << text;
  return json;
}

TEST(JsonTranscoder, AgreesWithProtobufOnEveryResponse) {
  test::SeededRandom rng(1);
  for (const api::Method& method : api::MethodTable()) {
    const protobuf::Descriptor& type = *method.descriptor->output_type();
    for (int i = 0; i < 40; ++i) {
      const std::unique_ptr<protobuf::Message> message(
          protobuf::MessageFactory::generated_factory()->GetPrototype(&type)->New());
      Fill(*message, rng, 0);
      std::string expected;
      ASSERT_TRUE(protobuf::util::MessageToJsonString(*message, &expected).ok());
      ASSERT_EQ(Parsed(TranscodeToJson(type, message->SerializeAsString())), Parsed(expected));
    }
  }
}

TEST(JsonTranscoder, LeavesOutFieldsThatItDoesNotKnow) {
  v1::Clock clock;
  clock.set_rate(0.5);
  v1::Clock::GetReflection()->MutableUnknownFields(&clock)->AddLengthDelimited(900, "later");
  EXPECT_EQ(TranscodeToJson(*v1::Clock::descriptor(), clock.SerializeAsString()),
            R"({"rate":0.5})");
}

}  // namespace
}  // namespace belfry::http
