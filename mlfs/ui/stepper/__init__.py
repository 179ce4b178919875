"""The player in the app, and the Step through page's side of it."""
