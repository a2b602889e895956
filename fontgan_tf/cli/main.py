"""The `fontgan` command: each subcommand lives in its own module and imports its work only when it runs."""

from fontgan_tf.command import new_app, run

app = new_app("Chinese fonts and handwritten pages from a few samples.")


def main() -> None:
    run(app)
