#include "bench/run.h"

#include <absl/strings/str_cat.h>

#include "bench/baselines.h"

namespace belfry::bench {

std::filesystem::path Run::WorldOf(const Country& country) const {
  std::filesystem::path folder =
      Folder(absl::StrCat(country.npcs(), "-", country.one_by_one, "-", country.towns_per_zone, "-",
                          country.wanderers_per_town, "-", country.followers_per_town));
  if (!exists(folder)) WriteCountry(country, folder);
  return folder;
}

std::filesystem::path Run::WorldOf(Shape shape, int npcs) const {
  std::filesystem::path folder = Folder(absl::StrCat(NameOf(shape), npcs));
  if (!exists(folder)) WriteShape(shape, npcs, folder);
  return folder;
}

const Day& Run::day() {
  if (!day_) day_ = RunDay(world());
  return *day_;
}

double Run::wheel_event() {
  if (!wheel_event_) wheel_event_ = BareWheelEvent(size_.country.npcs());
  return *wheel_event_;
}

std::string Short(int64_t count) {
  if (count % 1'000'000 == 0) return absl::StrCat(count / 1'000'000, "M");
  return count % 1000 == 0 ? absl::StrCat(count / 1000, "k") : absl::StrCat(count);
}

}  // namespace belfry::bench
