"""Methods that pick one feature at a time, given the picks so far."""
