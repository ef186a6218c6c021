-- Empty if the shard runs the whole world.
ALTER TABLE shard ADD COLUMN zone TEXT NOT NULL DEFAULT '';

-- The belfry.stored.v1.Clock that the shard last had from etcd, by which it keeps time if it starts
-- while etcd is down. Empty if its clock is its own.
ALTER TABLE clock ADD COLUMN shared BLOB NOT NULL DEFAULT x'';
