"""Refuses an option that is given twice, of which the parser would keep only the last value."""

from collections import Counter
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if isinstance(option, TyperOption) and times > 1 and not _loses_nothing(option):
                ctx.fail(f"{max(option.opts, key=len)} is given {times} times, and takes one value")
        return super().parse_args(ctx, args)


def refuse_repeats(app: typer.Typer) -> None:
    """For all the commands that the app and its groups have so far."""
    for command in app.registered_commands:
        command.cls = _Command
    for group in app.registered_groups:
        if group.typer_instance is not None:
            refuse_repeats(group.typer_instance)


def _loses_nothing(option: TyperOption) -> bool:
    return bool(option.multiple or (option.is_flag and not option.secondary_opts))
