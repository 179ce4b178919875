"""CSV files and spreadsheets to typed columns."""
