"""The benchmark's command line."""

import json
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import typer

from benchmark import tables
from benchmark.cases import CASES
from benchmark.running import ROOT, run_cases
from fontgan_tf.command import new_app
from fontgan_tf.errors import FontganError
from fontgan_tf.files import atomic_file

RECORD, MANUAL_PAGE = ROOT / "experiments" / "benchmark" / "results.json", ROOT / "docs" / "performance.md"

app = new_app()


@app.command()
def main(
    names: Annotated[
        list[str] | None, typer.Argument(help="Cases, or patterns such as 'page-*'. Default: all.")
    ] = None,
    out: Annotated[Path, typer.Option(help="The results, with their tables beside them as .md.")] = Path(
        "runs/benchmark/results.json"
    ),
    publish: Annotated[bool, typer.Option("--publish", help="Make a whole run the one that the manual shows.")] = False,
    show: Annotated[Path | None, typer.Option(exists=True, help="Run nothing, and use these results.")] = None,
    list_cases: Annotated[bool, typer.Option("--list", help="Only name the cases.")] = False,
) -> None:
    """Times every feature on inputs of its own making, and sets the figures beside their targets."""
    if list_cases:
        return typer.echo("\n".join(f"{name:24}{case.title}" for name, case in CASES.items()))
    if names and publish:
        raise FontganError("--publish takes a whole run, so that all its figures share one matrix-product rate")
    if unknown := [name for name in names or () if not any(fnmatchcase(case, name) for case in CASES)]:
        raise FontganError(f"no case is named {unknown[0]}; --list names them")
    if show:
        results = json.loads(show.read_bytes())
    else:
        results = run_cases([case for case in CASES if any(fnmatchcase(case, name) for name in names or "*")])
        _save(out, json.dumps(results, indent=1) + "\n")
        _save(out.with_suffix(".md"), tables.render(results))
    typer.echo(f"{tables.render(results)}\n{tables.render_targets(results)}")
    if publish:
        _save(RECORD, json.dumps(results, indent=1) + "\n")
        _save(MANUAL_PAGE, tables.placed_in(MANUAL_PAGE.read_text("utf-8"), results))
    if any("error" in result for result in results["cases"].values()):
        raise typer.Exit(1)


def _save(path: Path, text: str) -> None:
    with atomic_file(path) as partial:
        partial.write_bytes(text.encode())
