"""The `fontgan` command: each subcommand lives in its own module and imports its work only when it runs."""

from fontgan_tf.cli import data, export, font, studio, template, write
from fontgan_tf.command import new_app, run

app = new_app("Chinese fonts and handwritten pages from a few samples.")
app.command()(font.font)
app.command()(template.template)
app.command()(write.write)
app.command()(write.synth)
app.command()(studio.studio)
app.add_typer(export.app, name="export")
app.add_typer(data.app, name="data")


def main() -> None:
    run(app)
