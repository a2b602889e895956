from .export import export_glyph_generator as export_glyph_generator
from .fewshot.generator import FewShotGenerator as FewShotGenerator
from .fewshot.objective import FewShotObjective as FewShotObjective
from .paper.generator import PaperGlyphGenerator as PaperGlyphGenerator
from .paper.objective import PaperObjective as PaperObjective
from .recipes import glyph_recipe as glyph_recipe
from .shipped import load_glyph_generator as load_glyph_generator
from .style import GlyphStyle as GlyphStyle
