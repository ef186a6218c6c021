#include "api/handlers/levels/level_handler.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "api/handlers/levels/picture_file.h"
#include "base/spelling.h"
#include "codec/levels/encode_ground.h"
#include "codec/levels/encode_tiles.h"
#include "codec/levels/index_page.h"

namespace belfry::api {

absl::StatusOr<v1::ListLevelsResponse> LevelHandler::List(const v1::ListLevelsRequest& request,
                                                          bool with_files) const {
  const sim::World& world = simulation_.world();
  codec::RequestReader read(world);
  const codec::IndexPage page(read, request, world.levels.size());
  if (!read.ok()) return read.status();

  // The order of the spaces' indices depends on earlier reloads.
  std::vector<size_t> by_space(world.levels.size());
  std::iota(by_space.begin(), by_space.end(), 0);
  std::ranges::sort(by_space, {}, [&](size_t index) -> const std::string& {
    return world.spaces[world.levels[index].space];
  });

  v1::ListLevelsResponse response;
  response.set_version(world.digest);
  response.set_next_page_token(page.Fill([&](size_t index) {
    const content::Level& level = world.levels[by_space[index]];
    v1::Level& out = *response.add_levels();
    codec::Encode(world, level, out);
    codec::AddTileMaps(level, out);
    if (with_files) out.set_file(level.file);
    return out.ByteSizeLong() +
           out.vertex_count();  // Finding its bounds counts, to bound the time.
  }));
  return response;
}

absl::StatusOr<v1::GetGroundResponse> LevelHandler::GetGround(
    const v1::GetGroundRequest& request) const {
  const absl::StatusOr<const content::Level*> level = LevelIn(request.space());
  if (!level.ok()) return level.status();
  const ground::Mesh& mesh = *(*level)->mesh;
  codec::RequestReader read(simulation_.world());
  const codec::IndexPage page(read, request, codec::CountGround(mesh), codec::kMaxShapesPerMessage);
  if (!read.ok()) return read.status();
  return codec::EncodeGround(simulation_.world(), mesh, page);
}

absl::StatusOr<v1::GetTilesResponse> LevelHandler::GetTiles(const v1::GetTilesRequest& request) {
  const absl::StatusOr<const content::Level*> level = LevelIn(request.space());
  if (!level.ok()) return level.status();
  codec::RequestReader read(simulation_.world());
  const codec::IndexPage page(read, request, codec::CountTiles(**level),
                              codec::kMaxShapesPerMessage);
  if (!read.ok()) return read.status();
  return codec::EncodeTiles(simulation_.world(), **level, pictures(), page);
}

void LevelHandler::GetPicture(const v1::GetPictureRequest& request,
                              codec::Reply<v1::GetPictureResponse> reply) {
  const std::shared_ptr<const sim::World>& world = simulation_.context().shared_world();
  if (request.version() == 0) {
    return reply(codec::InvalidField(
        "version", "is required: give that of the GetTiles reply which had the sprite"));
  }
  if (request.version() != world->digest) return reply(codec::MapChanged());
  const std::vector<std::string>& files = pictures().files();
  if (request.picture() >= files.size())
    return reply(codec::InvalidField("picture", "must be that of a sprite"));

  waiting_.push_back(std::move(reply));
  loops_.reader.Post([this, world, path = files[request.picture()], token = request.page_token()] {
    loops_.shard.Post([this, page = ReadPicturePage(path, token, *world)]() mutable {
      if (waiting_.empty()) return;  // The shard is stopping.
      const auto first = std::move(waiting_.front());
      waiting_.pop_front();
      first(std::move(page));
    });
  });
}

void LevelHandler::RefuseWaiting(const absl::Status& why) {
  for (const auto& reply : std::exchange(waiting_, {})) reply(why);
}

absl::StatusOr<const content::Level*> LevelHandler::LevelIn(const std::string& space) const {
  const sim::World& world = simulation_.world();
  codec::RequestReader read(world);
  read.AnyId("space", space);
  if (!read.ok()) return read.status();
  const std::optional<base::SpaceIndex> index = world.FindSpace(space);
  if (const content::Level* level = index ? world.LevelOf(*index) : nullptr) return level;
  const std::string name = space.empty() ? "the unnamed space" : "the space " + base::Quoted(space);
  return codec::Refusal(v1::ERROR_REASON_UNKNOWN_LEVEL, name + " has no level");
}

}  // namespace belfry::api
