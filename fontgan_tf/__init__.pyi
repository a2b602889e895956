from .errors import FontganError as FontganError

__version__: str
