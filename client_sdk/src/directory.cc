#include "belfry/directory.h"

#include <utility>

#include "belfry/v1/world_service.grpc.pb.h"
#include "connection.h"

namespace belfry {
namespace {

using World = v1::WorldService::Stub;

// The address at which a shard has answered is one that works from here.
ShardInfo ShardFrom(const v1::ShardInfo& shard, const std::string& asked_at) {
  return {shard.zone(), shard.live(), shard.is_self() ? asked_at : shard.address(),
          shard.http_url()};
}

// Asks the client's own shard for an NPC, and if that does not know of it, all the others.
class NpcSearch : public std::enable_shared_from_this<NpcSearch> {
  std::promise<Result<ShardInfo>> promise_;

 public:
  NpcSearch(Connection& connection, const std::string& npc_id) : connection_(connection) {
    request_.set_npc_id(npc_id);
  }

  const Pending<ShardInfo> found{promise_.get_future()};

  void Begin() {
    Ask(connection_.address(), [self = shared_from_this()](const Error& error) {
      self->failure_ = error;
      error.reason == "UNKNOWN_NPC" ? self->AskPage({}) : self->Done();
    });
  }

 private:
  void Ask(const std::string& address, const std::function<void(const Error&)>& otherwise) {
    ++questions_;
    connection_.CallAt(address, &World::AsyncFindShard, request_, connection_.patience(),
                       [=, self = shared_from_this()](const Result<v1::FindShardResponse>& answer) {
                         if (!answer.ok()) return otherwise(answer.error());
                         if (!self->found.ready())
                           self->promise_.set_value(ShardFrom(answer->shard(), address));
                       });
  }

  // The page takes the place of the question that led to it.
  void AskPage(const std::string& token) {
    v1::ListShardsRequest request;
    request.set_page_token(token);
    connection_.Call(&World::AsyncListShards, request, connection_.patience(),
                     std::bind_front(&NpcSearch::OnPage, shared_from_this()));
  }

  void OnPage(const Result<v1::ListShardsResponse>& page) {
    if (!page.ok()) return OnError(page.error());
    for (const v1::ShardInfo& shard : page->shards()) {
      if (!shard.live() && page->stale()) {
        failure_ = {ErrorCode::kUnavailable, "ETCD_UNAVAILABLE",
                    "etcd is out of reach, so the zone " + shard.zone() + " cannot be asked"};
      } else if (!shard.live()) {
        failure_ = {ErrorCode::kUnavailable, "ZONE_DOWN",
                    "no shard that is up has the NPC, and the zone " + shard.zone() + " is down"};
      } else if (!shard.is_self()) {
        Ask(shard.address(), std::bind_front(&NpcSearch::OnError, shared_from_this()));
      }
    }
    page->next_page_token().empty() ? Done() : AskPage(page->next_page_token());
  }

  // Nobody has the NPC only if every shard has said so.
  void OnError(const Error& error) {
    if (error.reason != "UNKNOWN_NPC") failure_ = error;
    Done();
  }

  void Done() {
    if (--questions_ == 0 && !found.ready()) promise_.set_value(failure_);
  }

  Connection& connection_;
  v1::FindShardRequest request_;
  int questions_ = 0;  // That have not been answered with a no.
  Error failure_;
};

}  // namespace

Pending<ShardList> Client::ListShards() {
  return connection_->AskPages<ShardList>(
      &World::AsyncListShards, v1::ListShardsRequest(),
      [here = connection_->address()](const auto& page, ShardList& list) {
        list.stale |= page.stale();
        for (const v1::ShardInfo& shard : page.shards())
          list.shards.push_back(ShardFrom(shard, shard.address().empty() ? here : shard.address()));
      });
}

Pending<ShardInfo> Client::FindShardOfZone(const std::string& zone) {
  v1::FindShardRequest request;
  request.set_zone(zone);
  return connection_->Ask(&World::AsyncFindShard, request, connection_->patience(),
                          [here = connection_->address()](const auto& response) {
                            return ShardFrom(response.shard(), here);
                          });
}

Pending<ShardInfo> Client::FindShardOfNpc(const std::string& npc_id) {
  const auto search = std::make_shared<NpcSearch>(*connection_, npc_id);
  search->Begin();
  return search->found;
}

}  // namespace belfry
