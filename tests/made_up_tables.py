"""Seeded tables like a firm's own, whose truth is known."""

import numpy as np
import pandas as pd

LABELS = ["leaves", "upgrades", "defaults", "complains"]
# Each driver, then the columns that stand in for it.
DRIVERS = [
    ("spend",),
    ("months", "days"),
    ("visits", "minutes"),
    ("rating", "rating_guess"),
    ("age",),
    ("tier",),
    ("device",),
]
TRUE_COLUMNS = {name for names in DRIVERS for name in names}


def accounts(seed, n_accounts=500, rows_each=6, quirk=0.5, offset=0.0, strength=1.0, gaps=0.08):
    """Several rows for each account, with the labels in columns of their own.

    `spend` is skewed and `age` matters only through its distance from the middle. `farewell` leaks
    `leaves`. `town` and `habit*` are fixed for an account, whose own `quirk` they seem to predict.
    `day`, `clerk` and `static*` are noise. A negative `offset` makes the labels rarer,
    `strength` scales every effect, and `gaps` is the share of empty cells in some columns.
    """
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 2 * rows_each, n_accounts)
    owner = random.permutation(np.repeat(np.arange(n_accounts), sizes))
    n = len(owner)

    def per_account():
        return random.normal(size=n_accounts)[owner]

    def names(stem, codes):
        return np.char.add(stem, codes.astype(str)).astype(object)

    wealth, loyalty = per_account(), per_account()
    activity, rating, age = random.normal(size=(3, n))
    tier, device = random.integers(4, size=n_accounts)[owner], random.integers(3, size=n)
    months = (40 + 9 * loyalty).round()
    table = pd.DataFrame(
        {
            "account": names("A", 1000 + owner),
            "day": pd.date_range("2024-01-01", "2024-12-31", periods=n).strftime("%Y-%m-%d"),
            "spend": np.exp(7 + 1.4 * wealth).round(),
            "months": months,
            "visits": (50 + 12 * activity).round(1),
            "rating": (600 + 70 * rating).round(),
            "age": (45 + 10 * age).round(),
            "tier": np.array(["free", "gold", "silver", "team"], object)[tier],
            "device": np.array(["laptop", "phone", "tablet"], object)[device],
            "days": 30 * months,
            "minutes": (500 + 120 * activity + 15 * random.normal(size=n)).round(),
            "rating_guess": (rating + 0.45 * random.normal(size=n)).round(2),
            "town": names("town", random.integers(n_accounts // 4, size=n_accounts)[owner]),
            "clerk": names("clerk", random.integers(n // 10, size=n)),
            **{f"habit{i}": per_account().round(2) for i in range(8)},
            **{f"static{i}": random.normal(size=n).round(2) for i in range(10)},
        }
    )
    for name in "spend", "months", "visits", "rating", "tier", "device", "static0":
        table.loc[random.random(n) < gaps, name] = np.nan
    odds = [
        -1.1 * loyalty + 0.8 * (age**2 - 1) - 0.4,
        1.2 * activity + 1.3 * (tier == 1) - 0.7,
        -1.3 * rating - 1.1,
        1.2 * wealth + 1.0 * (device == 1) - 1.2,
    ]
    for label, log_odds in zip(LABELS, odds, strict=True):
        chance = strength * log_odds + offset + quirk * per_account() + random.logistic(size=n)
        table[label] = (chance > 0).astype(int)
    table["farewell"] = np.where(table["leaves"] ^ (random.random(n) < 0.01), "yes", "no")
    return table


TICKET_LABELS = ["refund", "escalated", "late", "reopened", "praised"]


def tickets(seed, n=3000):
    """Support tickets. `refund` follows two words of `message`, `escalated` a tag of `products`,
    `late` the weekend, and `reopened` only `plan` and `channel` together. `praised` is noise."""
    random = np.random.default_rng(seed)
    filler = np.array([a + b + c for a in "bdklmst" for b in "aeiou" for c in ("ng", "rt", "x")])
    cues, products = (
        np.array(["charged", "invoice"]),
        np.array(["api", "app", "mail", "sso", "vpn"]),
    )
    said, has = random.random((n, 2)) < 0.18, random.random((n, 5)) < 0.3
    opened = pd.Timestamp("2024-01-01") + pd.to_timedelta(
        random.integers(360 * 1440, size=n), "min"
    )
    plan, channel = random.integers(2, size=(2, n))
    table = pd.DataFrame(
        {
            "ticket_id": [f"T{number}" for number in 10_000 + np.arange(n)],
            "opened": opened.strftime("%Y-%m-%d %H:%M"),
            "message": [
                " ".join(random.permutation([*random.choice(filler, 9), *cues[row]])).capitalize()
                for row in said
            ],
            "products": [";".join(products[row]) for row in has],
            "plan": np.array(["free", "pro"])[plan],
            "channel": np.array(["chat", "phone"])[channel],
            "region": random.choice(["east", "north", "south", "west"], n),
            "seats": random.lognormal(3, 1, n).round(),
        }
    )
    causes = [
        said.any(axis=1),
        has[:, 3],
        opened.day_of_week >= 5,
        plan != channel,
        np.full(n, 0.4),
    ]
    for label, cause in zip(TICKET_LABELS, causes, strict=True):
        table[label] = (3.6 * cause - 2 + random.logistic(size=n) > 0).astype(int)
    return table
