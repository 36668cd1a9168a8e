"""Damages files: by their bytes, or by their JSON values and XML attributes, which gets past the parser."""

import json
import re

ODD_VALUES = [
    *(None, True, False, 0, -1, 1, 2, 0.5, -0.5, 255, 1023, 9000, 2**31, 2**64, -(2**63), 1e308, 1e-300),
    *(float("nan"), float("inf"), "", " ", "a", "0", "..", "../../x.png", "/", "\\", "\0", "\ud800", "é", "<b>", "{"),
    *("{1/0}", "@self", "x" * 300, [], [[]], [0], [0, 0], [-1, -1], [9000, 9000], ["a"], [None], {}, {"a": 1}, [{}]),
]
_ODD_TEXT = [
    b"",
    b"0",
    b"-1",
    b"1e999",
    b"nan",
    b"4294967296",
    b"99999",
    b"0.5",
    b"x",
    b"..",
    b"\xff",
    b"\0",
    b"'",
    b"(",
]
_WORD = re.compile(rb'(?<==")[^"]*(?=")|[\w.]+')


def mutated(data, dice):
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return (_change_a_word if dice.random() < 0.6 else mutated_bytes)(data, dice)
    return json.dumps(mutated_json(value, dice)).encode() if dice.random() < 0.9 else mutated_bytes(data, dice)


def mutated_bytes(data, dice):
    start = dice.randrange(len(data) + 1)
    end = min(len(data), start + dice.choice([1, 1, 2, 4, 40]))
    middle = dice.choice([b"", dice.randbytes(end - start), data[start:end] * 2, b"\xff" * (end - start), None])
    return data[:start] if middle is None else data[:start] + middle + data[end:]


def mutated_json(value, dice):
    root = [json.loads(json.dumps(value))]
    slots = list(_slots(root))
    holder, key = dice.choice(slots)
    old, roll = holder[key], dice.random()
    if roll < 0.15 and holder is not root:
        del holder[key]
    elif roll < 0.25 and isinstance(holder, list) and holder is not root:
        holder.append(old)
    elif roll < 0.45:  # a value of the same type from elsewhere in the file is often nearly right
        holder[key] = json.loads(json.dumps(dice.choice([h[k] for h, k in slots if type(h[k]) is type(old)])))
    elif roll < 0.55 and isinstance(old, str):
        holder[key] = _change_a_word(old.encode("utf-8", "replace"), dice).decode("utf-8", "replace")
    elif roll < 0.75:
        holder[key] = dice.choice([each for each in ODD_VALUES if type(each) is type(old)])
    else:
        holder[key] = dice.choice(ODD_VALUES)
    return root[0]


def _slots(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key])


def _change_a_word(data, dice):
    if not (words := list(_WORD.finditer(data))):
        return mutated_bytes(data, dice)
    word = dice.choice(words)
    return data[: word.start()] + dice.choice([*_ODD_TEXT, *[dice.choice(words)[0]] * 6]) + data[word.end() :]
