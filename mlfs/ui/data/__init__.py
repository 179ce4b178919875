"""The Data page: uploads, downloads, and how a set is read."""
