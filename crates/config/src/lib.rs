//! The list of features and their config keys.
