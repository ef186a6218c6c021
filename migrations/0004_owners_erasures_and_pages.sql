-- Tells this database, and its backups, from any other that might claim its zone in etcd. A database
-- of schema 3 that has shared a clock gets a fixed id, so that its backups of schema 3 get the same.
ALTER TABLE shard ADD COLUMN database_id TEXT NOT NULL DEFAULT '';
UPDATE shard SET database_id = iif((SELECT shared FROM clock) <> x'', 'schema-3', lower(hex(randomblob(16))));

-- Where each NPC was at some time. A page is a belfry.stored.v1.PlacePage with the ids from its key up
-- to the next page's key. Places of NPCs that left the content are kept. After this file, the shard
-- moves the rows of `places` here, and drops that table.
CREATE TABLE place_pages (
  first_npc_id TEXT NOT NULL PRIMARY KEY,
  page         BLOB NOT NULL
) STRICT;

-- Who has been erased, so that a restore erases them from an older backup too. The tombstone of an
-- erased player's request likewise has the SHA-256 of the request's id for its id.
CREATE TABLE erasures (
  player_sha256     TEXT    PRIMARY KEY,
  erased_at_unix_ms INTEGER NOT NULL -- Greater each time that the player is erased.
) STRICT, WITHOUT ROWID;
