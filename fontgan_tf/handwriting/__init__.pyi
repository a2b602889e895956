from .alphabet import Alphabet as Alphabet
from .fewshot.generator import LineGenerator as LineGenerator
from .scribe import Scribe as Scribe
