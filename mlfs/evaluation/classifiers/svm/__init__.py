"""LinearSVC's default model: the w that minimises ½‖w‖² + Σ max(0, 1 − y·w·x)².

x has a leading 1 for the intercept. The Hessian is at least the identity, so wherever the gradient
is g, the best weights lie within ‖g‖/2 of w − g/2. A solver stops as soon as all weights in that
ball give the same predictions for the test rows, which are then those of the exact solution.
"""
