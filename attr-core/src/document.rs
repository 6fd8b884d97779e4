//! Reads JSON, TOML and RON into one tree that knows its lines.
