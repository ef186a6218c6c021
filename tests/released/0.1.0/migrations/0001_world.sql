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
  spot_space TEXT    NOT NULL,
  spot_x_mm  INTEGER NOT NULL,
  spot_y_mm  INTEGER NOT NULL,
  spot_z_mm  INTEGER NOT NULL,
  excused    INTEGER NOT NULL CHECK (excused IN (0, 1)), -- It is not late for its next walk.

  -- NULL unless it is between places.
  point_space    TEXT,
  point_x_mm     INTEGER,
  point_y_mm     INTEGER,
  point_z_mm     INTEGER,
  yard_marker_id TEXT, -- The marker that it is beside, unless it is on a road.

  -- NULL unless it is walking and will not be late. A walk of that length ends at that time.
  on_time_arrival_ms INTEGER,
  length_left_mm     INTEGER,

  seat_marker_id TEXT,
  seat           INTEGER,
  refused_at     TEXT, -- Markers, with spaces between, that had no seat for it
  refused_for_ms INTEGER, -- during the entry with this start.

  -- NULL unless an order, a raid or the game drives it.
  driver          TEXT CHECK (driver IN ('order', 'raid', 'game')),
  driver_serial   INTEGER,
  driver_start_ms INTEGER,
  raids           TEXT -- The serials, with spaces between, of those that caught it. No jump outdates this.
) STRICT, WITHOUT ROWID;

-- Where each marker was when the content last had it, so that places outlast its renaming.
CREATE TABLE markers (
  id    TEXT    PRIMARY KEY,
  space TEXT    NOT NULL,
  x_mm  INTEGER NOT NULL,
  y_mm  INTEGER NOT NULL,
  z_mm  INTEGER NOT NULL,
  content_digest INTEGER NOT NULL -- Of that content.
) STRICT, WITHOUT ROWID;

-- What the game has set. A row is kept even while the content has nothing that it could apply to.
--
--   kind      id        body
--   flag      its name  empty; the flag is on
--   animals   a marker  belfry.v1.SetAnimalsResponse
--   order     its id    belfry.v1.Order
--   raid      its id    belfry.v1.Raid
--   spawned   an NPC    belfry.v1.Newcomer
--   removed   an NPC    empty; it is of the content
CREATE TABLE directions (
  kind     TEXT    NOT NULL CHECK (kind IN ('flag', 'animals', 'order', 'raid', 'spawned', 'removed')),
  id       TEXT    NOT NULL,
  serial   INTEGER NOT NULL, -- Of an order or a raid: never used twice, and greater for a newer one.
  given_ms INTEGER NOT NULL,
  body     BLOB    NOT NULL,
  PRIMARY KEY (kind, id)
) STRICT, WITHOUT ROWID;

-- A day of changes, so that one that is retried is answered again and not made again.
CREATE TABLE requests (
  id              TEXT    PRIMARY KEY,
  request         BLOB    NOT NULL,
  reply           BLOB    NOT NULL,
  made_at_unix_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX requests_by_age ON requests (made_at_unix_ms);
