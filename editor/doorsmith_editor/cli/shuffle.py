"""The `shuffle` command."""

from argparse import Namespace

from doorsmith.model.project.project import read_project
from doorsmith_editor.shuffle.output import SPOILERS_FILE, TOUR_FILE, check_target, write_shuffled
from doorsmith_editor.shuffle.shuffling import shuffle


def shuffle_project(options: Namespace) -> int:
    project = read_project(options.project)
    check_target(project, options.output)
    shuffled = shuffle(project, options.seed, options.seconds)
    write_shuffled(shuffled, options.output)
    print(f"Shuffled into {options.output}. {shuffled.summary}")
    print(f"{TOUR_FILE} wins it, and {SPOILERS_FILE} says where each item is.")
    return 0
