from .errors import FontganError as FontganError
from .glyphs.font_maker import MadeFont as MadeFont
from .glyphs.font_maker import make_font as make_font
from .glyphs.font_maker import preview_font as preview_font
from .glyphs.font_style import FontStyle as FontStyle
from .glyphs.samples import Samples as Samples
from .glyphs.samples import read_samples as read_samples
from .handwriting.export import export_handwriting as export_handwriting
from .handwriting.pages.hand import Hand as Hand
from .handwriting.pages.page import Page as Page
from .handwriting.pages.page import PageSetup as PageSetup
from .handwriting.pages.writer import PageWriter as PageWriter
from .handwriting.synthesis import synthesise as synthesise
from .scans.template_pdf import write_template as write_template

__version__: str
