"""The tour steps that work a screen: buying, selling and closing."""

from collections.abc import Iterator

from doorsmith.core.problems import suggestion
from doorsmith.mechanics.base.live import StepError
from doorsmith.run import Run
from doorsmith.screens.item_panels import CLOSE, ShopPanel, TabbedPanel, tab_id
from doorsmith.screens.panel import entry_id


def trade(run: Run, tab: str, wanted: str) -> Iterator[None]:
    """Buy or sell once, in the shop that is open. `wanted` is an item, a number in the list, or words of a title."""
    if not isinstance(shop := run.context.stack.top, ShopPanel):
        raise StepError(f"no shop is open; add a 'use' step for the shop before '{tab}'")
    if tab not in [each.name for each in shop.tabs]:
        raise StepError(f"this shop {'sells' if tab == 'buy' else 'buys'} nothing")
    if shop.tab != tab:
        run.input.click(tab_id(tab))
        yield
    rows = list(enumerate(shop.rows))
    words = wanted.strip("'\"")
    fitting = (
        [(index, row) for index, row in rows if words == row.item.name]
        or [(index, row) for index, row in rows if words == str(row.position + 1)]
        or [(index, row) for index, row in rows if words.casefold() in row.item.title.casefold()]
    )
    if not fitting:
        names = [row.item.name or row.item.title for _, row in rows]
        hint = suggestion(words, names) or (f"; it lists {', '.join(map(repr, names))}" if names else "")
        raise StepError(f"the shop has no {words!r} to {tab}{hint}")
    index, row = min(fitting, key=lambda each: bool(each[1].refusal))
    if row.refusal:
        raise StepError(f"cannot {tab} {words!r}: {row.refusal.lower()}")
    run.input.click(entry_id(index))
    yield


def close(run: Run, kind: str) -> Iterator[None]:
    top = run.context.stack.top
    if not (isinstance(top, TabbedPanel) and top.kind == kind):
        raise StepError(f"the {kind} is not open")
    run.input.click(CLOSE)
    yield
