from .errors import FontganError as FontganError
from .font_maker.latin import LatinFont as LatinFont
from .font_maker.latin import make_latin_font as make_latin_font
from .font_maker.latin_samples import read_latin_samples as read_latin_samples
from .font_maker.made_font import MadeFont as MadeFont
from .font_maker.making import make_font as make_font
from .font_maker.making import preview_font as preview_font
from .font_maker.samples import Samples as Samples
from .font_maker.samples import read_samples as read_samples
from .font_maker.style import FontStyle as FontStyle
from .glyphs.character_sets import Characters as Characters
from .handwriting.export import export_handwriting as export_handwriting
from .pages.hand import Hand as Hand
from .pages.page import Page as Page
from .pages.page_setup import PageSetup as PageSetup
from .pages.synthesis import synthesise as synthesise
from .pages.text.document import Document as Document
from .pages.writer import PageWriter as PageWriter
from .scans.script import script_of as script_of
from .scans.template.printing import write_template as write_template

__version__: str
