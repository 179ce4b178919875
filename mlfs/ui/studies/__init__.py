"""A visitor's studies, which the Compare, Significance and paper pages share."""
