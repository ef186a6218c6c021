#include "engine/scenes/demeanour_generator.h"

#include "social/narration.h"

namespace belfry::engine {

void DemeanourGenerator::Request(const v1::Npc& npc, const v1::Feelings& before,
                                 const Record& after) {
  worker_.Ask({
      .player_id = after.player_id,
      .npc_id = after.npc_id,
      .prompt = {social::kDemeanourInstructions,
                 social::NarrateTurn(npc, before, EncodeAsSaved(after))},
      .on_answer =
          [this, after](const std::string& words) {
            loop_.Post([this, after, words] { Save(after, words); });
          },
  });
}

v1::ModelStatus DemeanourGenerator::Encode() const {
  const llm::Worker::Stats stats = worker_.stats();
  v1::ModelStatus status;
  status.set_url(worker_.url());
  status.set_waiting_count(stats.waiting + (stats.answered - saved_ - unsaved_));
  status.set_used_count(saved_);
  status.set_rejected_count(stats.rejected);
  status.set_failed_count(stats.failed);
  status.set_dropped_count(stats.dropped + unsaved_);
  status.set_last_error(stats.last_error);
  return status;
}

// Optimistic concurrency: the worker does not know of a turn or an erasure that is still being
// committed, so the answer is saved only if the row is unchanged.
void DemeanourGenerator::Save(const Record& asked_about, const std::string& words) {
  Record record = asked_about;
  record.model_demeanour = words;
  store_.Write(
      [asked_about, record](store::Players& players) {
        const bool is_current = players.Find(record.player_id, record.npc_id) == asked_about;
        if (is_current) players.Put(record);
        return is_current;
      },
      [this, record](const absl::StatusOr<bool>& saved) {
        ++(saved.value_or(false) ? saved_ : unsaved_);
        if (saved.value_or(false)) on_saved_(record);
      });
}

}  // namespace belfry::engine
