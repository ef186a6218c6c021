#include "rpc/player_rules.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "content/spelling.h"
#include "shard/errors.h"

namespace belfry::rpc {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

absl::Status WrongPlayer(const std::string& field, const std::string& problem) {
  return shard::Refusal(v1::ERROR_REASON_WRONG_PLAYER, field + " " + problem, {{"field", field}});
}

absl::Status AtMost(const std::string& field, int64_t value, int64_t most, const char* unit) {
  if (value <= most) return absl::OkStatus();
  return shard::InvalidField(field,
                             absl::StrCat("is beyond a player's limit of ", most, " ", unit));
}

}  // namespace

absl::Status PlayerRules::Check(const Message& message, const std::string& path) const {
  if (const auto* area = google::protobuf::DynamicCastToGenerated<v1::Area>(&message))
    return CheckArea(*area, path);
  const google::protobuf::Reflection& read = *message.GetReflection();
  absl::Status status;
  for (int i = 0; status.ok() && i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    const std::string name = path + field->name();
    if (field->name() == "npc_ids") {
      status = AtMost(name, read.FieldSize(message, field), PlayerLimits::kNamedNpcs, "NPCs");
    } else if (field->is_repeated()) {
      for (int item = 0; field->message_type() != nullptr && item < read.FieldSize(message, field);
           ++item) {
        status.Update(Check(read.GetRepeatedMessage(message, field, item), name + "."));
      }
    } else if (field->type() == FieldDescriptor::TYPE_STRING) {
      status = CheckText(field->name(), read.GetString(message, field), name);
    } else if (field->message_type() != nullptr && read.HasField(message, field)) {
      status = Check(read.GetMessage(message, field), name + ".");
    }
  }
  return status;
}

// A talk or a watch that is nobody's is for the shard to answer.
absl::Status PlayerRules::CheckText(const std::string& name, const std::string& text,
                                    const std::string& field) const {
  if (name == "player_id" && text != player_) {
    return WrongPlayer(field, "must be " + content::Quoted(player_) + ", as in the access token");
  }
  if (name == "token") {
    const std::string holder = talks_.HolderOf(text);
    if (!holder.empty() && holder != player_)
      return WrongPlayer(field, "is of another player's talk");
  }
  if (const access::Claims* owner = name == "watch_id" ? streams_.OwnerOf(text) : nullptr) {
    if (owner->role != access::Role::kPlayer || owner->subject != player_)
      return WrongPlayer(field, "is of somebody else's watch");
  }
  return absl::OkStatus();
}

absl::Status PlayerRules::CheckArea(const v1::Area& area, const std::string& path) const {
  if (area.has_everything()) {
    return shard::InvalidField(path + "everything",
                               "is not for a player: watch a circle, a box or some NPCs");
  }
  const v1::Box& box = area.box();
  const int64_t side = std::max(int64_t{box.max().x_mm()} - box.min().x_mm(),
                                int64_t{box.max().y_mm()} - box.min().y_mm());
  absl::Status status = AtMost(path + "box", side, 2 * limits_.radius_mm, "mm a side");
  status.Update(
      AtMost(path + "circle.radius_mm", area.circle().radius_mm(), limits_.radius_mm, "mm"));
  status.Update(
      AtMost(path + "npcs.ids", area.npcs().ids_size(), PlayerLimits::kNamedNpcs, "NPCs"));
  return status;
}

}  // namespace belfry::rpc
