//! It has no code: Cargo builds each package of the workspace with the features that this one asks for.
