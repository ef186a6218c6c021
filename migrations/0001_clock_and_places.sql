-- Times named *_ms are game milliseconds since d1 00:00; those named *_unix_ms are wall-clock time.

-- Whose database this is. One row.
CREATE TABLE shard (
  one            INTEGER PRIMARY KEY CHECK (one = 1),
  world_id       TEXT    NOT NULL,
  content_digest INTEGER NOT NULL, -- Of the content that last ran.
  epoch          INTEGER NOT NULL CHECK (epoch >= 1) -- How many times a shard has started.
) STRICT;

-- One row.
CREATE TABLE clock (
  one              INTEGER PRIMARY KEY CHECK (one = 1),
  time_ms          INTEGER NOT NULL CHECK (abs(time_ms) <= 2000000000000000),
  rate             REAL    CHECK (rate BETWEEN 0.001 AND 86400), -- NULL: the content's.
  paused           INTEGER NOT NULL CHECK (paused IN (0, 1)),
  generation       INTEGER NOT NULL CHECK (generation >= 0), -- How many jumps there have been.
  last_jump_ms     INTEGER NOT NULL CHECK (last_jump_ms BETWEEN -1000000000000000 AND time_ms),
  saved_at_unix_ms INTEGER NOT NULL CHECK (saved_at_unix_ms >= 0)
) STRICT;

-- Where each NPC was at some time; a load brings it forward from there. A row of an earlier
-- generation than the clock's is outdated by a jump. Rows of NPCs that left the content are kept.
CREATE TABLE places (
  npc_id     TEXT    PRIMARY KEY,
  generation INTEGER NOT NULL,
  as_of_ms   INTEGER NOT NULL,
  marker_id  TEXT    NOT NULL,
  space      TEXT    NOT NULL,
  spot_x_mm  INTEGER NOT NULL,
  spot_y_mm  INTEGER NOT NULL,
  spot_z_mm  INTEGER NOT NULL,
  point_x_mm INTEGER, -- NULL unless it is between places.
  point_y_mm INTEGER,
  point_z_mm INTEGER,
  on_time_arrival_ms INTEGER -- NULL unless it is walking and will not be late.
) STRICT, WITHOUT ROWID;

-- A day of changes, so that one that is retried is answered again and not made again.
CREATE TABLE requests (
  id              TEXT    PRIMARY KEY,
  request         BLOB    NOT NULL,
  reply           BLOB    NOT NULL,
  made_at_unix_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX requests_by_age ON requests (made_at_unix_ms);
