"""Source models for bilby."""
