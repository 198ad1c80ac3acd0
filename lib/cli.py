"""The `derivations` command. The work of each subcommand is a module of `lib.commands`."""

import sys
from argparse import ArgumentParser
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from lib.lessons import all_lessons, find, working_folder

_LESSON = "a number such as 06, part of a name, or a notebook's path"


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    first = arguments[0] if arguments else "-"
    if first.startswith("-") and first not in ("-h", "--help", "--version"):
        arguments = ["open", "00", *arguments]
    parser = _parser()
    options, flags = parser.parse_known_args(arguments)
    settings = vars(options)
    try:
        folder = working_folder()
        if "lesson" in settings:
            settings.update(lesson=find(options.lesson, folder), flags=flags)
        elif flags:
            parser.error(f"unrecognised arguments: {' '.join(flags)}")
        if "lessons" in settings:
            named = [find(name, folder) for name in options.lessons]
            settings["lessons"] = named or all_lessons(folder)
        return import_module(f"lib.commands.{settings.pop('module')}").main(**settings)
    except (ValueError, OSError) as error:
        print(f"derivations: {error}", file=sys.stderr)
        return 2


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="derivations",
        description="With no command, open the course in JupyterLab; other flags go to Jupyter.",
    )
    number = version("checked-derivations")
    parser.add_argument("--version", action="version", version=f"%(prog)s {number}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, summary: str, module: str | None = None) -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.set_defaults(module=module or name)
        return added

    def over_lessons(name: str, summary: str) -> ArgumentParser:
        added = command(name, summary)
        added.add_argument("lessons", nargs="*", metavar="LESSON", help=f"{_LESSON} (default: all)")
        return added

    lab = command("open", "open one lesson in JupyterLab; other flags go to Jupyter", "lab")
    lab.add_argument("lesson", metavar="LESSON", help=_LESSON)

    present = command("present", "show a lesson on a projector; other flags go to Voilà")
    present.add_argument("lesson", metavar="LESSON", help=_LESSON)

    copy = command("copy", "copy the lessons to a folder, overwriting nothing")
    copy.add_argument("folder", type=Path, metavar="DIR")

    figures = over_lessons("figures", "write each lesson's key figure")
    figures.add_argument(
        "--format",
        dest="formats",
        action="append",
        choices=["png", "pdf", "svg"],
        help="may be repeated (default: PNG, and an animation of lesson 02's explorer)",
    )
    figures.add_argument("--to", type=Path, default="figures", metavar="DIR", help="(figures)")

    site = over_lessons("site", "build a static book that needs no kernel")
    site.add_argument("--to", type=Path, default="site", metavar="DIR", help="(site)")

    refresh = over_lessons("refresh", "re-run lessons and save them as they are committed")
    refresh.add_argument("--check", action="store_true", help="only report what is out of order")

    mutants = over_lessons("mutants", "break each checked line, and count the rejections")
    mutants.add_argument("--sample", type=int, metavar="N", help="try only a seeded sample of N")
    return parser
