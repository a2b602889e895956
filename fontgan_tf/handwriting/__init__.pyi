from .alphabet import Alphabet as Alphabet
from .fewshot.generator import LineGenerator as LineGenerator
from .paper.generator import PaperGenerator as PaperGenerator
from .scribe import Scribe as Scribe
