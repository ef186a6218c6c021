#include "engine/commands/flag_settings.h"

#include "codec/request_reader.h"

namespace belfry::engine {

absl::StatusOr<FlagSettings> ReadFlagSettings(const v1::SetFlagsRequest& request,
                                              const sim::World& world,
                                              const DirectionTable& direction_table) {
  codec::RequestReader read(world);
  read.Count("flags", request.flags_size(), request.reset().empty() ? 1 : 0, codec::kMaxListed);
  read.Count("reset", request.reset_size(), 0, codec::kMaxListed);
  FlagSettings settings;
  const auto add = [&](const std::string& item, const char* name_field, const std::string& name,
                       std::optional<bool> on) {
    const std::optional<sim::FlagIndex> flag = world.FindFlag(name);
    // A setting that lies dormant may be cleared.
    if (on == true || !direction_table.FlagSetting(name).has_value())
      read.Flag(item + name_field, name);
    if (on == false && (!flag || world.ScheduleOf(*flag) == nullptr)) on.reset();
    read.Require(settings.emplace(name, on).second, item, "is there twice");
  };
  for (int i = 0; read.ok() && i < request.flags_size(); ++i)
    add(codec::Item("flags", i), ".name", request.flags(i).name(), request.flags(i).on());
  for (int i = 0; read.ok() && i < request.reset_size(); ++i)
    add(codec::Item("reset", i), "", request.reset(i), std::nullopt);
  if (!read.ok()) return read.status();
  return settings;
}

FlagSettings FlagSettingsIn(const DirectionTable& direction_table) {
  FlagSettings settings;
  for (const DirectionTable::Record& flag : direction_table.From(DirectionTable::Kind::kFlag, ""))
    settings[flag.key.id] = IsSetOn(flag);
  return settings;
}

FlagSettings FlagSettingsIn(const stored::v1::Flags& flags) {
  FlagSettings settings;
  for (const std::string& name : flags.on()) settings[name] = true;
  for (const std::string& name : flags.off()) settings[name] = false;
  return settings;
}

stored::v1::Flags ToStoredFlags(const FlagSettings& settings) {
  stored::v1::Flags flags;
  for (const auto& [name, on] : settings) {
    if (on == true) flags.add_on(name);
    if (on == false) flags.add_off(name);
  }
  return flags;
}

}  // namespace belfry::engine
