-- How an NPC stands toward a player. There is a row once they have had a turn, and it is kept while
-- the NPC is removed.
CREATE TABLE relationships (
  player_id TEXT    NOT NULL,
  npc_id    TEXT    NOT NULL,
  trust     INTEGER NOT NULL CHECK (trust BETWEEN 0 AND 100),
  fear      INTEGER NOT NULL CHECK (fear BETWEEN 0 AND 100),
  intimacy  INTEGER NOT NULL CHECK (intimacy BETWEEN 0 AND 100),
  turns     INTEGER NOT NULL CHECK (turns >= 1),

  -- Of the last turn. Text that it lacks is empty.
  turn_ms         INTEGER NOT NULL CHECK (abs(turn_ms) <= 2000000000000000),
  interaction_id  TEXT    NOT NULL,
  text            TEXT    NOT NULL,
  demeanour       TEXT    NOT NULL, -- By the rules.
  model_demeanour TEXT    NOT NULL,
  PRIMARY KEY (player_id, npc_id)
) STRICT, WITHOUT ROWID;

-- NULL unless the request is a turn. Erasing a player empties all but the id and time of each.
ALTER TABLE requests ADD COLUMN player_id TEXT;

CREATE INDEX requests_by_player ON requests (player_id) WHERE player_id IS NOT NULL;
