"""Files and downloads to a `Dataset`; splits."""
