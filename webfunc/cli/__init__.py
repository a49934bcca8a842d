"""The `webfunc` command: its subcommands, and how a fault becomes one line and an exit code."""

import io
import os
import signal
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from webfunc.collector import collect_seldom
from webfunc.errors import InputError, WebfuncError
from webfunc.output.terminal import safe

COMMANDS = ("classify", "snapshot", "debug", "train", "evaluate", "learn", "doctor")

# Plain help, because loading rich would take half of the time that --help may.
app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"terminal_width": 80, "help_option_names": ["-h", "--help"]},
)
for _name in COMMANDS:
    app.command(_name)(getattr(import_module(f"webfunc.cli.{_name}"), _name))


@app.callback(invoke_without_command=True)
def _webfunc(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False
) -> None:
    """Says what a website is for: one business, a chain, a directory or no service, and what kind of page it is."""
    if version:
        from importlib import metadata

        print(f"webfunc {metadata.version('webfunc')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help(), file=sys.stderr)
        raise typer.Exit(2)


def main() -> None:
    collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack a page's or a class name's letters
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as tidily as on Ctrl-C
    try:
        sys.exit(app(prog_name="webfunc", standalone_mode=False))
    except typer.TyperException as error:
        _fail(f"{error.format_message()} See --help.", error.exit_code)
    except WebfuncError as error:
        _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error), 1)


def _fail(message: str, exit_code: int) -> NoReturn:
    print(f"webfunc: {safe(message)}", file=sys.stderr)
    try:
        sys.stdout.flush()
    except OSError:  # or Python would try again as it exits, and print a traceback
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(exit_code)
