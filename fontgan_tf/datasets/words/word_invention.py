"""Made-up words full of what English prose lacks: digits, capitals, symbols, accents and the rarest letters."""

import string
import unicodedata
from collections.abc import Iterable
from random import Random

_SHORT_WORD = 8
_SYMBOLS_OF_PROSE = ".,!?-:;()@&%$/+="
_NUMBER_CHARACTERS = string.digits * 3 + ".,:/-%$"
_RARE_LETTERS = "qxzjk"
_UNDECOMPOSED = {"ø": "o", "ß": "s"}


class WordInventor:
    """Alters words of a `vocabulary`, using only the characters of `alphabet` beyond ASCII."""

    def __init__(self, vocabulary: Iterable[str], alphabet: str) -> None:
        plain = {word.lower() for word in vocabulary if word.isascii() and word.isalpha() and len(word) <= _SHORT_WORD}
        self._plain = sorted(plain) or list(string.ascii_lowercase)
        self._symbols = [c for c in alphabet if not (c.isalnum() or c.isspace())] + list(_SYMBOLS_OF_PROSE)
        self._accented: dict[str, list[str]] = {}
        for letter in alphabet:
            if letter.isalpha() and not letter.isascii():
                base = _UNDECOMPOSED.get(letter) or unicodedata.normalize("NFD", letter)[0]
                self._accented.setdefault(base, []).append(letter)

    def invent(self, rng: Random) -> str:
        shares = {
            self._number: 25,
            self._capitalised: 17,
            self._in_capitals: 8,
            self._with_rare_letter: 8,
            self._with_accents: 20,
            self._with_symbol: 22,
        }
        (alter,) = rng.choices(list(shares), list(shares.values()))
        return alter(rng.choice(self._plain), rng)

    def _number(self, word: str, rng: Random) -> str:
        return "".join(rng.choices(_NUMBER_CHARACTERS, k=rng.randint(1, 6)))

    def _capitalised(self, word: str, rng: Random) -> str:
        return rng.choice(string.ascii_uppercase) + word[1:]

    def _in_capitals(self, word: str, rng: Random) -> str:
        return word[:5].upper()

    def _with_rare_letter(self, word: str, rng: Random) -> str:
        at = rng.randrange(len(word))
        return word[:at] + rng.choice(_RARE_LETTERS) + word[at + 1 :]

    def _with_accents(self, word: str, rng: Random) -> str:
        letters = word.capitalize() if rng.random() < 0.3 else word
        return "".join(rng.choice(self._accented.get(c, [c])) if rng.random() < 0.5 else c for c in letters)

    def _with_symbol(self, word: str, rng: Random) -> str:
        stem = word[:6]
        at = rng.choice([0, len(stem), rng.randrange(len(stem))])
        return stem[:at] + rng.choice(self._symbols) + stem[at:]
