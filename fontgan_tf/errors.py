"""What the package tells its user, in a form that can be translated, and the exception that carries it."""

import os
from collections.abc import Callable
from typing import Self


class Message(str):
    """English text that remembers its template and arguments. The template is its key in a catalogue of translations.

    Args:
        template: A string literal with named fields, as for `str.format`. With no arguments it is taken as it is.
        **arguments: The fields' values. One that is a Message or a FontganError is translated too; no other is.

    >>> message = Message("{path}: {reason}", path="a.png", reason=Message("blank, or too faint to read"))
    >>> message, message.template
    ('a.png: blank, or too faint to read', '{path}: {reason}')
    """

    template: str
    arguments: dict[str, object]

    def __new__(cls, template: str, /, **arguments: object) -> Self:
        if isinstance(template, cls) and not arguments:
            return template
        message = super().__new__(cls, template.format(**arguments) if arguments else template)
        message.template = template
        message.arguments = {
            name: value.message if isinstance(value, FontganError) else value for name, value in arguments.items()
        }
        return message

    def renamed(self, rename: Callable[[str], str]) -> "Message":
        """The message with `rename` applied to each argument that is a path or plain text, as for a temporary file."""

        def shown(value: object) -> object:
            if isinstance(value, Message):
                return value.renamed(rename)
            return rename(os.fspath(value)) if isinstance(value, str | os.PathLike) else value

        return Message(self.template, **{name: shown(value) for name, value in self.arguments.items()})


class FontganError(Exception):
    """A mistake the user can mend. The message names the file or value and the cause, in a line or two.

    Args:
        template: A `Message`, or the template of one.
        **arguments: The values of the template's fields.

    >>> error = FontganError("{path}: the folder holds no files", path="scans")
    >>> str(error), error.message.arguments
    ('scans: the folder holds no files', {'path': 'scans'})
    """

    def __init__(self, template: str, /, **arguments: object) -> None:
        super().__init__(Message(template, **arguments))

    @property
    def message(self) -> Message:
        """The message, which `fontgan_tf.translation.translated` can put into Chinese."""
        return self.args[0]

    def __str__(self) -> str:
        return str(self.message)


class UnknownModelError(FontganError):
    """Stored weights are sound, but of a class that is not among those expected."""
