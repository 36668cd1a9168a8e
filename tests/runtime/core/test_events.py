from doorsmith import EventScope, World


def test_listeners_hear_by_rank_and_then_in_the_order_in_which_they_came():
    scope, heard = EventScope(), []
    for name, rank in [("d", 2), ("a", 0), ("e", 2), ("c", 1), ("b", 0)]:
        scope.on("bell", lambda event, name=name: heard.append(name), rank=rank)
    scope.emit("bell")
    assert heard == list("abcde")


def test_nothing_bubbles_and_an_entitys_listeners_end_with_it():
    world, heard = World(), []
    parent = world.create()
    subscription = parent.events.on("*", heard.append)
    world.create(parent=parent).events.emit("hit")
    world.destroy(parent)
    assert (heard, subscription.active) == ([], False)
