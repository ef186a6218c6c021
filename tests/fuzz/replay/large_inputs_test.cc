// What a fuzzer's few kilobytes are too small to find.

#include <gmock/gmock.h>

#include <string>
#include <variant>

#include "content/load.h"
#include "fuzz/sample_calls.h"
#include "http/connect.h"

namespace belfry::fuzz {
namespace {

using testing::HasSubstr;

constexpr int kDeep = 100'000;

// `count` times `piece`, with its number in place of each %.
std::string Many(int count, const std::string& piece) {
  std::string text;
  for (int number = 0; number < count; ++number) {
    for (const char c : piece) text += c == '%' ? std::to_string(number) : std::string(1, c);
  }
  return text;
}

content::LoadResult Load(const std::string& documents) {
  return content::ParseWorld({{"a.json", R"([{"kind": "world", "id": "t:town"},
      {"kind": "marker", "id": "inn", "at_mm": [0, 0]},
      {"kind": "routine", "id": "t:day", "home": "inn",
       "entries": [{"minute": 0, "plans": [{"mode": "home"}]}]},)" +
                                             documents + "]"}});
}

// The body of the refusal, or nothing if there is none.
std::string RefusalOf(const std::string& method, const std::string& type, const std::string& body) {
  const auto read = http::ReadInvocation(
      {"POST", "/belfry.v1." + method, {{"content-type", "application/" + type}}, body});
  const auto* refusal = std::get_if<http::Response>(&read);
  return refusal != nullptr ? refusal->body : "";
}

TEST(LargeContent, NestedAHundredThousandDeepIsRefusedWithTheReason) {
  for (const std::string& data :
       {Many(kDeep, "[") + Many(kDeep, "]"), Many(kDeep, R"({"a":)") + "1" + Many(kDeep, "}")}) {
    const content::LoadResult result =
        Load(R"({"kind": "interaction", "id": "t:gift", "data": )" + data + "}");
    ASSERT_EQ(result.errors.size(), 1);
    EXPECT_EQ(result.errors[0].message, "lists and objects are nested more than 64 deep");
  }
}

TEST(LargeCall, NestedAHundredThousandDeepIsRefusedWithTheReason) {
  const std::string lists = Many(kDeep, "[") + Many(kDeep, "]");
  const std::string objects = Many(kDeep, R"({"area":)") + "1" + Many(kDeep, "}");
  for (const std::string& json : {lists, objects, R"({"heldNpcIds":)" + lists + "}",
                                  R"({'watchId': '"', heldNpcIds:)" + lists + "}"}) {
    EXPECT_THAT(RefusalOf("WorldService/Watch", "connect+json", Enveloped(0, json)),
                HasSubstr("lists and objects are nested more than 64 deep"));
  }
  const std::string groups = Many(kDeep, "\x7B") + Many(kDeep, "\x7C");
  EXPECT_THAT(RefusalOf("WorldService/GetNpc", "proto", groups),
              HasSubstr("the body is no belfry.v1.GetNpcRequest"));
}

TEST(LargeCall, MayHaveAnyNumberOfBracketsInItsText) {
  EXPECT_EQ(
      RefusalOf("WorldService/GetNpc", "json", R"({"npcId": "\\\"')" + Many(kDeep, "[{") + R"("})"),
      "");
}

}  // namespace
}  // namespace belfry::fuzz
