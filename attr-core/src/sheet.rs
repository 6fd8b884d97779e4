//! Rows of an annotated struct, read from designers' files.
