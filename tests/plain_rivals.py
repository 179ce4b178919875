"""The rivals as their formulas stand, with every matrix dense. Iterative ones yield each round."""

from math import ceil

import numpy as np
import plain
from numpy.linalg import inv, norm
from scipy.linalg import solve_sylvester


def l21(W):
    return np.sqrt(norm(W, axis=1) ** 2 + 1e-12).sum()


def D(W):
    return np.diag(1 / (2 * np.sqrt(norm(W, axis=1) ** 2 + 1e-12)))


def centring(n):
    return np.eye(n) - 1 / n


def links(points, count):
    """Who is among whose nearest, and all squared distances."""
    squared = ((points[:, None] - points) ** 2).sum(axis=2).astype(float)
    near = np.zeros(squared.shape, bool)
    for i, row in enumerate(squared):
        near[i, [j for j in np.argsort(row.round(10), kind="stable") if j != i][:count]] = True
    return near, squared


def heat(points, count, width=None):
    near, squared = links(points, count)
    return (near | near.T) * np.exp(-squared / (width or squared[near].mean()))


def degrees(S):
    return np.diag(S.sum(axis=1))


def rfs(X, Y, gamma):
    """In the source's form, which joins the errors to the weights."""
    n, d = X.shape
    A, inverse_D = np.hstack([X, gamma * np.eye(n)]), np.eye(d + n)
    while True:
        U = inverse_D @ A.T @ inv(A @ inverse_D @ A.T) @ Y
        W, errors = U[:d], gamma * U[d:]
        inverse_D = np.diag(np.r_[1 / D(W).diagonal(), 1 / D(errors).diagonal() / gamma])
        yield W, l21(X @ W - Y) + gamma * l21(W)


def mifs(X, Y, a, b, g):
    S, r = heat(X, 5), ceil(0.3 * Y.shape[1])
    L, V = degrees(S) - S, Y @ np.random.default_rng(0).standard_normal((Y.shape[1], r))
    penalty = np.eye(X.shape[1]) / 2
    while True:
        W, B = inv(X.T @ X + g * penalty) @ X.T @ V, inv(V.T @ V) @ V.T @ Y
        V = solve_sylvester(np.eye(len(X)) + b * L, a * B @ B.T, X @ W + a * Y @ B.T)
        fit, penalty = norm(X @ W - V) ** 2 + a * norm(Y - V @ B) ** 2, D(W)
        yield W, fit + b * np.trace(V.T @ L @ V) + g * l21(W)


def mdfs(X, Y, a, b, g):
    near = [links(X, 5)[0] * 0.5, links(Y.T, min(5, Y.shape[1] // 2))[0] * 0.5]
    L, L0 = (degrees(S + S.T) - S - S.T for S in near)
    H, Y = centring(len(X)), 2 * Y - 1
    W = np.random.default_rng(0).random((X.shape[1], Y.shape[1]))
    while True:
        F = solve_sylvester(L + a * H + a * np.eye(len(X)), b * L0, a * (H @ X @ W + Y))
        W = inv(a * X.T @ H @ X + g * D(W)) @ (a * X.T @ H @ F)
        fit = a * norm(H @ (X @ W - F)) ** 2 + a * norm(F - Y) ** 2
        yield W, np.trace(F.T @ L @ F) + fit + b * np.trace(F @ L0 @ F.T) + g * l21(W)


def over(numerator, denominator):
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0)


def scmfs(X, Y, a, b, g):
    (n, d), q, draw = X.shape, Y.shape[1], np.random.default_rng(0).random
    r = ceil(0.88 * q)
    W, V, Q, B = draw((d, r)), draw((n, r)), draw((r, d)), draw((r, q))
    while True:
        W = W * over(X.T @ V, X.T @ X @ W + g * D(W) @ W)
        V = V * over(X @ W + a * X @ Q.T + b * Y @ B.T, V + a * V @ Q @ Q.T + b * V @ B @ B.T)
        Q = Q * over(V.T @ X, V.T @ V @ Q)
        B = B * over(V.T @ Y, V.T @ V @ B)
        fit = norm(X @ W - V) ** 2 + a * norm(X - V @ Q) ** 2 + b * norm(Y - V @ B) ** 2
        yield W, fit + g * l21(W)


def ssfs(X, Y, a, b, g):
    (n, d), q, draw = X.shape, Y.shape[1], np.random.default_rng(0).random
    r, S = ceil(0.88 * q), heat(X, 5)
    V, Q, M, A = draw((n, r)), draw((d, r)), draw((r, q)), degrees(S)
    while True:
        V = V * over(X @ Q + a * Y @ M.T + b * S @ V, V @ Q.T @ Q + a * V @ M @ M.T + b * A @ V)
        M = M * over(V.T @ Y, V.T @ V @ M)
        Q = Q * over(X.T @ V, Q @ V.T @ V + g * D(Q) @ Q)
        fit = norm(X - V @ Q.T) ** 2 + a * norm(Y - V @ M) ** 2
        yield Q, fit + b * np.trace(V.T @ (A - S) @ V) + g * l21(Q)


def lrdg(X, Y, a, b, g):
    def graph(points, count):
        S = heat(points, count, 2) + np.eye(len(points))
        return S, degrees(S)

    def plus(M):
        return (abs(M) + M) / 2

    (Sx, _), (Sy, Py), H = graph(X, 5), graph(Y, 5), centring(len(X))
    draw, G = np.random.default_rng(0).random, X.T @ H @ X
    W, V = draw((X.shape[1], Y.shape[1])), draw(Y.shape)
    while True:
        Sv, Pv = graph(V.T, 3)
        up = plus(H @ X @ W) + (V - H @ V) + a * Y + 2 * b * Sx @ V + g * Sy @ V
        down = plus(-H @ X @ W) + V + a * V + 2 * b * V @ V.T @ V + g * Py @ V
        V = V * np.sqrt(over(up, down))
        up = plus(X.T @ H @ V) + plus(-G) @ W + g * W @ Sv
        W = W * over(up, plus(-X.T @ H @ V) + plus(G) @ W + g * W @ Pv)
        fit = norm(H @ (X @ W - V)) ** 2 + a * norm(Y - V) ** 2 + b * norm(Sx - V @ V.T) ** 2
        yield W, fit + g * (np.trace(W @ (Pv - Sv) @ W.T) + np.trace(V.T @ (Py - Sy) @ V))


def mgfs(X, Y):
    C = np.array([[1 - np.corrcoef(f, y)[0, 1] for y in Y.T if y.std()] for f in X.T])
    E = norm(C[:, None] - C, axis=2)
    return inv(np.eye(len(E)) - 0.85 * E / E.sum(axis=0)) @ np.full(len(E), 0.15 / len(E))


def coefficients(X, Y):
    return inv(X.T @ X + 10 * np.eye(X.shape[1])) @ X.T @ Y


def mcdm(X, Y):
    B, H = coefficients(X, Y), np.array([plain.H(y) for y in Y.T])
    V = over(B, norm(B, axis=0)) * H / H.sum()
    best, worst = V.max(axis=0), V.min(axis=0)
    return np.array([norm(v - worst) / (norm(v - best) + norm(v - worst)) for v in V])


def pmfs(X, Y):
    B = coefficients(X, Y)
    aims = np.array([[max(f), sum(norm(f - g) for g in B)] for f in B]).round(9)
    scores, left, number = np.zeros(len(B)), list(range(len(B))), 0
    while left:
        beaten = {
            f for f in left for g in left if all(aims[g] >= aims[f]) and any(aims[g] > aims[f])
        }
        front, left, number = [f for f in left if f not in beaten], sorted(beaten), number + 1
        crowding = dict.fromkeys(front, 0.0)
        for aim in aims.T:
            line = sorted(front, key=aim.__getitem__)
            crowding[line[0]] = crowding[line[-1]] = np.inf
            for before, f, after in zip(line, line[1:], line[2:], strict=False):
                crowding[f] += (aim[after] - aim[before]) / (aim[line[-1]] - aim[line[0]])
        scores[front] = [-number - 1 / (1 + crowding[f]) for f in front]
    return scores
