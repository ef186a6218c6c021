// Loads or bakes each mesh in and below a folder, and checks routes on it against the mesh itself.
// A file with ".nav." in its name is taken for a navigation mesh.

#include <absl/strings/str_format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "content/bake_world.h"
#include "content/load.h"
#include "levels/mesh/read_scene.h"
#include "meshes/reference.h"
#include "nav/router.h"
#include "support/scratch_folder.h"

namespace belfry::test {
namespace {

namespace fs = std::filesystem;
using base::Point;
using levels::Facet;
using levels::Vec3;

constexpr size_t kWalks = 300;
constexpr double kFootingMm = 500;  // A step, and the error of the ground's height.
constexpr double kHeadMm = 1400;

Vec3 ToVec(const auto& point) { return {1.0 * point.x, 1.0 * point.y, 1.0 * point.z}; }

bool Pierces(Vec3 from, Vec3 to, const Facet& facet) {
  const Vec3 a = ToVec(facet.corners[0]) - from;
  const Vec3 b = ToVec(facet.corners[1]) - from;
  const Vec3 c = ToVec(facet.corners[2]) - from;
  const Vec3 line = to - from;
  const Vec3 normal = Cross(b - a, c - a);
  const double fraction = Dot(normal, a) / Dot(normal, line);
  if (std::isnan(fraction) || fraction < 0 || fraction > 1) return false;
  const auto [least, most] =
      std::minmax({Dot(line, Cross(a, b)), Dot(line, Cross(b, c)), Dot(line, Cross(c, a))});
  return least >= 0 || most <= 0;
}

// What went wrong, and how often.
struct Tally {
  size_t missing = 0;
  size_t through_walls = 0;
  size_t off_the_floor = 0;
  size_t climbs = 0;  // Routes whose ends are over 2 m apart in height.
  double length = 0;
  double known_length = 0;

  bool ok() const { return missing + through_walls + off_the_floor == 0; }
};

class RouteChecker {
 public:
  RouteChecker(const std::shared_ptr<const content::World>& world, std::span<const Facet> facets,
               bool is_navmesh)
      : mesh_(*world->levels[0].mesh), router_(world), facets_(facets), is_navmesh_(is_navmesh) {}

  const Tally& tally() const { return tally_; }

  void Check(const KnownWalk& walk) {
    const std::vector<Point> points = RouteOf(walk);
    if (points.empty()) return Fault(tally_.missing, "no route", walk.from, walk.to);
    tally_.climbs += std::abs(walk.from.z - walk.to.z) > 2000 ? 1 : 0;
    tally_.known_length += walk.length_mm;
    for (size_t i = 1; i < points.size(); ++i) {
      tally_.length += std::hypot(points[i].x - points[i - 1].x, points[i].y - points[i - 1].y);
      CheckLeg(points[i - 1], points[i]);
    }
  }

 private:
  std::vector<Point> RouteOf(const KnownWalk& walk) {
    const auto any = [](const ground::Triangle& /*triangle*/) { return true; };
    const auto from = mesh_.Nearest(walk.from, 600, any);
    const auto to = mesh_.Nearest(walk.to, 600, any);
    if (!from || !to) return {};
    const nav::Spot goal = {nav::kNoMarker, to->point};
    const std::optional<nav::Way> way = router_.Find({from->point}, goal);
    if (!way) return {};
    std::vector<Point> points = {from->point};
    if (const auto route = router_.RouteOf(*way, {from->point}, goal)) {
      for (const nav::Route::Step& step : route->steps) points.push_back(step.point);
    }
    points.push_back(to->point);
    return points;
  }

  void CheckLeg(const Point& from, const Point& to) {
    std::vector<Facet> near;
    std::ranges::copy_if(facets_, std::back_inserter(near), [&](const Facet& facet) {
      const auto& [a, b, c] = facet.corners;
      return std::max({a.x, b.x, c.x}) >= std::min(from.x, to.x) - 20 &&
             std::min({a.x, b.x, c.x}) <= std::max(from.x, to.x) + 20 &&
             std::max({a.y, b.y, c.y}) >= std::min(from.y, to.y) - 20 &&
             std::min({a.y, b.y, c.y}) <= std::max(from.y, to.y) + 20;
    });
    const auto hits = [&](Vec3 a, Vec3 b) {
      return std::ranges::any_of(near, [&](const Facet& facet) { return Pierces(a, b, facet); });
    };
    for (const Vec3 up : {Vec3{0, 0, kFootingMm}, Vec3{0, 0, kHeadMm}}) {
      if (!is_navmesh_ && hits(ToVec(from) + up, ToVec(to) + up)) {
        return Fault(tally_.through_walls, "through a wall", from, to);
      }
    }
    // A route may run along the very edge of a navigation mesh.
    const auto has_floor = [&](Vec3 at) {
      const std::initializer_list<Vec3> around = {{0, 0}, {10, 0}, {-10, 0}, {0, 10}, {0, -10},
                                                  {7, 7}, {-7, 7}, {7, -7},  {-7, -7}};
      return std::ranges::any_of(around, [&](Vec3 aside) {
        return hits(at + aside + Vec3{0, 0, kFootingMm}, at + aside - Vec3{0, 0, kFootingMm});
      });
    };
    const int steps = static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / 250) + 1;
    for (int step = 0; step <= steps; ++step) {
      if (has_floor(ToVec(from) + (ToVec(to) - ToVec(from)) * (1.0 * step / steps))) continue;
      return Fault(tally_.off_the_floor, "off the floor", from, to);
    }
  }

  static void Fault(size_t& count, const char* what, const Point& from, const Point& to) {
    if (++count > 3) return;
    absl::PrintF("  %s from %d,%d,%d to %d,%d,%d\n", what, from.x, from.y, from.z, to.x, to.y,
                 to.z);
  }

  const ground::Mesh& mesh_;
  nav::Router router_;
  std::span<const Facet> facets_;
  bool is_navmesh_;
  Tally tally_;
};

// Runs `work`, and gives its result and the seconds that it took.
auto Timed(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  auto result = work();
  return std::pair(std::move(result),
                   std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

bool CheckMesh(const fs::path& file) {
  std::cout << file.string() << std::endl;  // NOLINT(performance-avoid-endl)
  levels::DiskFiles files;
  const levels::Result<levels::Scene> scene = levels::ReadScene(file, files);
  if (!scene.ok()) {
    std::cout << "  refused: " << scene.error().message << "\n";
    return true;
  }
  const bool is_navmesh =
      scene->is_navmesh || file.filename().string().find(".nav.") != std::string::npos;
  const ScratchFolder folder;
  folder.Write("world.json",
               absl::StrFormat(R"([{"kind": "world", "id": "check:mesh"},
      {"kind": "level", "id": "level", "file": "%s", "navmesh": %s}])",
                               fs::absolute(file).string(), is_navmesh ? "true" : "false"));
  const auto [baked, bake_seconds] =
      Timed([&] { return content::BakeWorld(folder.path(), false); });
  const auto [loaded, load_seconds] = Timed([&] { return content::LoadWorld(folder.path()); });
  if (loaded.world == nullptr) {
    std::cout << "  " << (baked.errors.empty() ? loaded.errors : baked.errors)[0].ToString()
              << "\n";
    return false;
  }

  const std::vector<levels::PartUse> uses(scene->parts.size());
  const std::vector<Facet> facets =
      GeometryOf(*scene, ToMillimetres(1000, levels::UpAxis::kY), uses, ground::kUsualCost)->facets;
  const std::vector<KnownWalk> walks =
      (is_navmesh ? WalksOnNavmesh : WalksOfDetour)(facets, kWalks);
  RouteChecker checker(loaded.world, facets, is_navmesh);
  for (const KnownWalk& walk : walks) checker.Check(walk);
  const Tally& tally = checker.tally();
  absl::PrintF("  %d triangles give %d of ground; baked in %.2f s, loaded in %.2f s\n",
               facets.size(), loaded.world->levels[0].mesh->triangles().size(), bake_seconds,
               load_seconds);
  absl::PrintF(
      "  %d walks, %d that climb: %d with no route, %d legs through walls, %d off the floor\n",
      walks.size(), tally.climbs, tally.missing, tally.through_walls, tally.off_the_floor);
  if (!is_navmesh)
    absl::PrintF("  %.1f%% of Detour's length\n", 100 * tally.length / tally.known_length);
  return tally.ok() && !walks.empty();
}

}  // namespace
}  // namespace belfry::test

int main(int count, char** arguments) try {
  if (count != 2) throw std::runtime_error("usage: check_meshes FOLDER");
  std::set<std::filesystem::path> meshes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(arguments[1])) {
    if (belfry::levels::IsMeshFile(entry.path())) meshes.insert(entry.path());
  }
  const auto passed = std::ranges::count_if(meshes, belfry::test::CheckMesh);
  std::cout << passed << " of " << meshes.size() << " meshes passed or were refused\n";
  return !meshes.empty() && passed == std::ssize(meshes) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
