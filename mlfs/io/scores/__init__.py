"""Tables of scores, as papers and scripts write them."""
