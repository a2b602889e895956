from .errors import FontganError as FontganError
from .handwriting.export import export_handwriting as export_handwriting
from .handwriting.pages.hand import Hand as Hand
from .handwriting.pages.page import PageSetup as PageSetup
from .handwriting.pages.writer import PageWriter as PageWriter
from .handwriting.synthesis import synthesise as synthesise

__version__: str
