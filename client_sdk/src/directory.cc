#include "belfry/directory.h"

#include <utility>

#include "connection/connection.h"
#include "connection/stubs.h"

namespace belfry {
namespace {

// For the shard that answered, prefer the address that was dialled, which is known to work.
ShardInfo ShardFrom(const v1::ShardInfo& shard, const std::string& asked_at) {
  return {shard.zone(), shard.live(), shard.is_self() ? asked_at : shard.address(),
          shard.http_url()};
}

// Finds the shard of an NPC: asks the client's own shard, and then all the others in parallel.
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
    ++open_requests_;
    connection_.CallAt(address, &WorldStub::AsyncFindShard, request_, connection_.patience(),
                       [=, self = shared_from_this()](const Result<v1::FindShardResponse>& answer) {
                         if (!answer.ok()) return otherwise(answer.error());
                         if (!self->found.ready())
                           self->promise_.set_value(ShardFrom(answer->shard(), address));
                       });
  }

  // Does not count as a new request: it inherits the count of the one that led to it.
  void AskPage(const std::string& token) {
    v1::ListShardsRequest request;
    request.set_page_token(token);
    connection_.Call(&WorldStub::AsyncListShards, request, connection_.patience(),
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

  // The result is UNKNOWN_NPC only if every shard has said so.
  void OnError(const Error& error) {
    if (error.reason != "UNKNOWN_NPC") failure_ = error;
    Done();
  }

  void Done() {
    if (--open_requests_ == 0 && !found.ready()) promise_.set_value(failure_);
  }

  Connection& connection_;
  v1::FindShardRequest request_;
  int open_requests_ = 0;  // Requests that have not yet failed.
  Error failure_;
};

}  // namespace

Pending<ShardList> Client::ListShards() {
  return connection_->AskPages<ShardList>(
      &WorldStub::AsyncListShards, v1::ListShardsRequest(),
      [here = connection_->address()](const auto& page, ShardList& list) {
        list.stale |= page.stale();
        for (const v1::ShardInfo& shard : page.shards())
          list.shards.push_back(ShardFrom(shard, shard.address().empty() ? here : shard.address()));
      });
}

Pending<ShardInfo> Client::FindShardOfZone(const std::string& zone) {
  v1::FindShardRequest request;
  request.set_zone(zone);
  return connection_->Ask(&WorldStub::AsyncFindShard, request, connection_->patience(),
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
