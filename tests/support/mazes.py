"""Mazes with passages one tile wide, and one way between any two tiles."""


def maze(side, dice):
    """Gives its rows of walls, and the middles of the tiles along a walk through all of it. `side` is odd."""
    cells = [["#"] * side for _ in range(side)]
    cells[1][1] = "."
    stack, trail = [(1, 1)], [(1.5, 1.5)]
    while stack:
        x, y = stack[-1]
        around = [(x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)]
        if new := [(a, b) for a, b in around if 0 < a < side and 0 < b < side and cells[b][a] == "#"]:
            stack.append(dice.choice(new))
        else:
            stack.pop()
        for a, b in stack[-1:]:
            cells[b][a] = cells[(b + y) // 2][(a + x) // 2] = "."
            trail += [((a + x) / 2 + 0.5, (b + y) / 2 + 0.5), (a + 0.5, b + 0.5)]
    return ["".join(row) for row in cells], trail
