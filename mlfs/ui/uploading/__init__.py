"""A visitor's own data sets, apart from how they are drawn."""
