"""The `import` command."""

import shutil
import sys
from argparse import Namespace
from pathlib import Path

from doorsmith.core.gc_pause import gc_paused
from doorsmith_editor.cli.import_flags import chosen_options, describe_offer
from doorsmith_editor.exchange.importers.apply_import import (
    ImportOf,
    ImportPlan,
    ImportTarget,
    import_to_folder,
    survey_source,
)
from doorsmith_editor.exchange.importers.convert import open_source
from doorsmith_editor.exchange.importers.links.rule_text import rule_to_text
from doorsmith_editor.exchange.importers.reporting import link_summary


@gc_paused()
def import_maps(flags: Namespace) -> int:
    status = 0
    try:
        source = open_source(*flags.files, progress=_show_progress)
        chosen = chosen_options(flags, source)
        if flags.list:
            lines = describe_offer(survey_source(source, None, None, _show_progress), chosen)
        else:
            target: ImportTarget = "new" if flags.as_new else ImportOf(flags.update) if flags.update else "recognised"
            plan = import_to_folder(source, flags.output, chosen, target=target, progress=_show_progress)
            lines = _report(plan, flags.output)
            status = 1 if plan.imported.skipped else 0
    finally:
        _show_progress("", None)
    print("\n".join(lines))
    return status


def _show_progress(text: str, share: float | None) -> None:
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        line = text if share is None else f"{text} ({share:.0%})"
        print(f"\r{line[:width]:{width}}\r", end="", file=sys.stderr, flush=True)


def _report(plan: ImportPlan, output: Path) -> list[str]:
    """The least important comes first, since a terminal shows the end."""
    imported = plan.imported
    name = plan.record.source
    lines = []
    if plan.namesake:
        flag = f"--update {plan.namesake.scenes[0].model.id}"
        lines.append(f"note: This is not the {name} that was imported before. To update that one, give {flag}.")
    lines += [f"note: {note}" for note in imported.notes]
    lines += [f"link rule: {rule_to_text(rule)}" for rule in imported.options.link_rules]
    lines += [f"leads nowhere: {link}" for link in imported.dead_links]
    lines += [f"arrives elsewhere: {link}" for link in imported.moved_arrivals]
    lines += [f"conflict: {conflict}" for conflict in plan.update.conflicts]
    lines += [f"removed: the scene {scene}, which is no longer in {name}" for scene in plan.update.removed]
    lines += [f"skipped: {cause}" for cause in imported.skipped]
    return [*lines, f"{plan.summary} into {output}", *filter(None, [link_summary(imported)]), *plan.reach]
