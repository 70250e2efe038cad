//! Games on boards.
