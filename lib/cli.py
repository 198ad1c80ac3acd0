"""The `derivations` command. Each subcommand's work is in `lib.commands`."""

import argparse
import sys
from importlib import import_module
from importlib.metadata import version

from lib import lessons


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = _parser()
    if (
        not arguments
        or arguments[0].startswith("-")
        and arguments[0] not in ("-h", "--help", "--version")
    ):
        arguments = ["open", "00", *arguments]
    options, flags = parser.parse_known_args(arguments)
    settings = vars(options)
    module = settings.pop("module")
    try:
        if "lesson" in settings:
            settings.update(lesson=lessons.find(options.lesson), flags=flags)
        elif flags:
            parser.error(f"unrecognised arguments: {' '.join(flags)}")
        if "lessons" in settings:
            settings["lessons"] = [
                lessons.find(n) for n in options.lessons
            ] or lessons.all_lessons()
        return import_module(f"lib.commands.{module}").main(**settings)
    except ValueError as error:
        print(f"derivations: {error}", file=sys.stderr)
        return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="derivations")
    parser.add_argument("--version", action="version", version=version("checked-derivations"))
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("open")
    command.set_defaults(module="lab")
    command.add_argument("lesson")
    command = commands.add_parser("refresh")
    command.set_defaults(module="refresh")
    command.add_argument("lessons", nargs="*")
    command.add_argument("--check", action="store_true")
    command = commands.add_parser("mutants")
    command.set_defaults(module="mutants")
    command.add_argument("lessons", nargs="*")
    command.add_argument("--sample", type=int)
    return parser
