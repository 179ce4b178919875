"""Results to files and text that leave the program: tables, reports and recipes."""
