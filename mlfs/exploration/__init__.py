"""What a data set's labels and features tell about each other."""
