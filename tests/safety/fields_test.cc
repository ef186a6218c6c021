#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "belfry/v1/level.pb.h"
#include "safety/guarded_shard.h"
#include "support/walled_town.h"

namespace belfry::test {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Calls `check` with the name of each field of `message` in turn, while that holds an absurd value.
void ForEachInvalidField(Message& message, const std::string& path,
                         const std::function<void(const std::string&)>& check) {
  const google::protobuf::Reflection& write = *message.GetReflection();
  const std::unique_ptr<Message> good(message.New());
  good->CopyFrom(message);
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    const std::string name = path + field->name();
    const auto each = [&]<typename Value, typename Set>(std::initializer_list<Value> values,
                                                        Set set, Set add) {
      for (const Value& value : values) {
        (write.*(field->is_repeated() ? add : set))(&message, field, value);
        check(name);
        message.CopyFrom(*good);
      }
    };
    using Write = google::protobuf::Reflection;
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
      each({std::string(100'000, 'x')}, &Write::SetString, &Write::AddString);
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
      each({std::nan(""), HUGE_VAL, -1.0, 1e300}, &Write::SetDouble, &Write::AddDouble);
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_INT64) {
      each({INT64_MIN, INT64_MAX}, &Write::SetInt64, &Write::AddInt64);
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_INT32) {
      each({INT32_MIN}, &Write::SetInt32, &Write::AddInt32);
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_UINT32) {
      each({UINT32_MAX}, &Write::SetUInt32, &Write::AddUInt32);
    } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_ENUM) {
      each({999}, &Write::SetEnumValue, &Write::AddEnumValue);
    } else if (field->message_type() != nullptr && field->is_repeated()) {
      if (write.FieldSize(message, field) > 0)
        ForEachInvalidField(*write.MutableRepeatedMessage(&message, field, 0), name + ".", check);
    } else if (field->message_type() != nullptr && write.HasField(message, field)) {
      ForEachInvalidField(*write.MutableMessage(&message, field), name + ".", check);
    }
  }
}

// For every method that takes anything, a request with no field that is invalid.
std::map<std::string, std::string> ValidRequests() {
  const std::string viewpoint = "viewpoint { player_id: 'ann' position {} }";
  const std::string place = "{ marker: 'well' offset {} }";
  return {
      {"Watch", "area { circle { center {} radius_mm: 1000 } }"},
      {"MoveWatch", "watch_id: 'w' sequence: 1 area { box { min {} max {} } }"},
      {"GetNpc", "npc_id: 'v:miller'"},
      {"GetGround", "space: 'town'"},
      {"GetTiles", "space: 'town'"},
      {"ListWays", "flags { name: 'rain' }"},
      {"FindRoute", "from { marker: 'well' } to { point {} } flags { name: 'rain' }"},
      {"FindShard", "npc_id: 'v:miller'"},
      {"Forecast", "npc_ids: 'v:miller'"},
      {"BeginTalk", TalkToMiller("ann")},
      {"RenewTalk", "token: 't'"},
      {"EndTalk", "token: 't'"},
      {"GetScene", viewpoint},
      {"WatchScene", viewpoint},
      {"MoveSceneWatch", "watch_id: 'w' sequence: 1 position {}"},
      {"GetRelationship", "player_id: 'ann' npc_id: 'v:miller'"},
      {"ListRelationships", "player_id: 'ann'"},
      {"SetClock", "paused: true"},
      {"FollowClock", "source: 's' sequence: 1 hour: 11"},
      {"BreakTalks", "player_id: 'ann'"},
      {"SetFlags", "flags { name: 'rain' }"},
      {"SetAnimals", "marker: 'well'"},
      {"GiveOrder",
       "order { npc_ids: 'v:miller' plans { mode: MODE_VISIT when {} places " + place + " } }"},
      {"CancelOrder", "order_id: 'o'"},
      {"StartRaid",
       "raid { duration_ms: 1 area { npcs { ids: 'v:miller' } } rally " + place + " }"},
      {"EndRaid", "raid_id: 'r'"},
      {"TakeControl", "npc_id: 'v:grocer'"},
      {"ReportControl", "token: 't' sequence: 1 position {}"},
      {"ReleaseControl", "token: 't' position {}"},
      {"SpawnNpcs", "npcs { id: 'v:new' routine: 'v:milling' relationship {} }"},
      {"RemoveNpcs", "npc_ids: 'v:m0'"},
      {"ReportInteraction", "npc_id: 'v:miller' player_id: 'ann' amounts { trust: 1 }"},
      {"WatchEvents", "filter {}"},
      {"BreakTalk", "token: 't'"},
      {"ExplainNpc", "npc_id: 'v:miller'"},
      {"Preview", "forecast { npc_ids: 'v:miller' } flags { name: 'rain' }"},
      {"ExportPlayer", "player_id: 'ann'"},
      {"ErasePlayer", "player_id: 'ann'"},
      {"DropWatchers", "subject: 'ann'"},
  };
}

TEST(Limits, EveryFieldOfEveryRequestRefusesNanAndHugeAndNegativeNumbersAndLongText) {
  const WalledTown town;
  const std::string level = R"(, {"kind": "level", "id": "town", "space": "town", "blocked": [],
                                  "file": ")" +
                            town.map_file() + R"("})";
  const LiveShard shard(Village(R"(, "flags": ["rain"])", Millers(1) + level), {"--paused"});
  const Caller admin(shard.address(), "", "");
  std::map<std::string, std::string> sound = ValidRequests();
  const auto levels = admin.Open("WorldService/ListLevels")->ReadAs<v1::ListLevelsResponse>();
  sound["GetPicture"] = absl::StrCat("version: ", levels.version());
  const std::set<std::string> any_value_will_do = {"order.priority"};
  int tries = 0;
  for (const char* first :
       {"WorldService/GetClock", "DirectorService/SetClock", "AdminService/GetStatus"}) {
    const auto& service = *MethodNamed(first).service();
    for (int i = 0; i < service.method_count(); ++i) {
      const std::string method = service.name() + "/" + service.method(i)->name();
      const std::unique_ptr<Message> request = RequestOf(method, sound[service.method(i)->name()]);
      ForEachInvalidField(*request, "", [&](const std::string& field) {
        if (any_value_will_do.contains(field)) return;
        const Answer answer = admin.Ask(method, *request);
        EXPECT_EQ(answer.reason, "INVALID_FIELD")
            << method << " " << field << ": " << answer.message.substr(0, 200);
        EXPECT_LT(answer.message.size(), 500) << method << " " << field;
        ++tries;
      });
      const Answer answer = admin.Ask(method, *request);
      EXPECT_NE(answer.reason, "INVALID_FIELD")
          << method << " needs a sound request: " << answer.message;
    }
  }
  EXPECT_GT(tries, 200);
}

}  // namespace
}  // namespace belfry::test
