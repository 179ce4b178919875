"""Files and downloads to a `Dataset`, and back."""
