#include "api/dispatch/player_rules.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "base/spelling.h"
#include "codec/errors.h"

namespace belfry::api {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

absl::Status WrongPlayer(const std::string& field, const std::string& problem) {
  return codec::Refusal(v1::ERROR_REASON_WRONG_PLAYER, field + " " + problem, {{"field", field}});
}

absl::Status AtMost(const std::string& field, int64_t value, int64_t most, const char* unit) {
  if (value <= most) return absl::OkStatus();
  return codec::InvalidField(field,
                             absl::StrCat("is beyond a player's limit of ", most, " ", unit));
}

}  // namespace

absl::Status PlayerRules::Check(const Message& message, const std::string& path) const {
  if (const auto* area = google::protobuf::DynamicCastToGenerated<v1::Area>(&message)) {
    return CheckArea(*area, path);
  }
  const google::protobuf::Reflection& read = *message.GetReflection();
  absl::Status status;
  for (int i = 0; status.ok() && i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    const std::string name = path + field->name();
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
      status = CheckText(message, *field, name);
    } else if (field->message_type() != nullptr && field->is_repeated()) {
      for (int item = 0; item < read.FieldSize(message, field); ++item) {
        status.Update(Check(read.GetRepeatedMessage(message, field, item), name + "."));
      }
    } else if (field->message_type() != nullptr && read.HasField(message, field)) {
      status = Check(read.GetMessage(message, field), name + ".");
    }
  }
  return status;
}

absl::Status PlayerRules::CheckText(const Message& message, const FieldDescriptor& field,
                                    const std::string& name) const {
  const google::protobuf::Reflection& read = *message.GetReflection();
  const v1::PlayerAccess rule = field.options().GetExtension(v1::player_access);
  if (rule == v1::PLAYER_ACCESS_UNSPECIFIED) {
    return absl::InternalError(field.full_name() + " has no player_access option");
  }
  if (rule == v1::PLAYER_ACCESS_ANY) return absl::OkStatus();
  if (!field.is_repeated()) return CheckOwner(rule, read.GetString(message, &field), name);

  const int count = read.FieldSize(message, &field);
  if (rule == v1::PLAYER_ACCESS_FEW_NPCS)
    return AtMost(name, count, PlayerLimits::kNamedNpcs, "NPCs");
  absl::Status status;
  for (int item = 0; status.ok() && item < count; ++item) {
    status = CheckOwner(rule, read.GetRepeatedString(message, &field, item), name);
  }
  return status;
}

// An unknown talk or watch passes, and its handler says that it is unknown.
absl::Status PlayerRules::CheckOwner(v1::PlayerAccess rule, const std::string& text,
                                     const std::string& name) const {
  if (rule == v1::PLAYER_ACCESS_OWN_ID && text != player_) {
    return WrongPlayer(name, "must be " + base::Quoted(player_) + ", as in the access token");
  }
  if (rule == v1::PLAYER_ACCESS_OWN_TALK) {
    const std::string holder = talks_.HolderOf(text);
    if (!holder.empty() && holder != player_)
      return WrongPlayer(name, "is of another player's talk");
  }
  if (rule == v1::PLAYER_ACCESS_OWN_WATCH) {
    const access::Claims* owner = streams_.OwnerOf(text);
    if (owner != nullptr && (owner->role != access::Role::kPlayer || owner->subject != player_)) {
      return WrongPlayer(name, "is of somebody else's watch");
    }
  }
  return absl::OkStatus();
}

absl::Status PlayerRules::CheckArea(const v1::Area& area, const std::string& path) const {
  if (area.has_everything()) {
    return codec::InvalidField(path + "everything",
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

}  // namespace belfry::api
