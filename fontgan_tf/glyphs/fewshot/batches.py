"""Paired batches for the few-shot generator: faces, each with targets, their content glyphs and references."""

import numpy as np
from scipy.ndimage import gaussian_filter

from fontgan_tf.datasets.glyph_corpus import GlyphCorpus
from fontgan_tf.glyphs.invention import invent

# Cursive, pixel and outline faces teach little about the rest, and are poor content. So are the next three.
_ODD_FACES = ("liujian", "sousyo", "cubic", "dot", "rampart", "train", "soseki")
_POOR_CONTENT = (*_ODD_FACES, "zhimang", "gyosho", "dela")
_ODD_WEIGHT, _SOURCE_WEIGHT, _ENOUGH_GLYPHS = 0.3, 0.4, 3000

_RELATED_SHARE = 0.5  # of faces, whose references share components with their targets
_FEWER_SHARE = 0.4  # of the other faces, which get fewer references than there is room for
_GATE_SHARE = 0.85
_ANY_CONTENT_SHARE, _KAI_SHARE, _OWN_CONTENT_SHARE = 0.15, 0.25, 0.3
_KAI = 0

# Left, right, top and bottom of a glyph at 32 px. The left, where most radicals are, is matched most often.
_HALVES = (np.s_[:, :, :12], np.s_[:, :, 15:], np.s_[:, :12], np.s_[:, 18:])
_HALF_CHANCES = (5 / 8, 1 / 8, 1 / 8, 1 / 8)
_NEIGHBOURS, _NEAREST = 24, 4


class FewShotBatches:
    """Each batch has `faces` x (`targets` + `references`) glyphs, a face's targets first."""

    def __init__(self, corpus: GlyphCorpus, faces: int, targets: int, references: int, style_size: int) -> None:
        self.tables = {"pixels": corpus.pixels}
        self._corpus, self._shape, self._style_size = corpus, (faces, targets, references), style_size
        self._drawn = [np.flatnonzero(rows >= 0) for rows in corpus.rows]
        names, regions = np.array([[face.name, face.region] for face in corpus.faces]).T
        source = np.array([face.role == "source" for face in corpus.faces])
        weights = np.minimum([len(drawn) for drawn in self._drawn], _ENOUGH_GLYPHS)
        weights = weights * np.where(source, _SOURCE_WEIGHT, 1) * np.where(np.isin(names, _ODD_FACES), _ODD_WEIGHT, 1)
        self._chances = weights / weights.sum()
        # Content comes from the target's own region, or regional stroke forms would be learnt as style.
        self._plain = {region: np.flatnonzero((regions == region) & source) for region in regions}
        legible = ~np.isin(names, _POOR_CONTENT) & [face.role != "pen" for face in corpus.faces]
        self._any = {region: np.flatnonzero((regions == region) & legible) for region in regions}
        regular = names.tolist().index("sans400") if "sans400" in names else _KAI
        self._neighbours = neighbours_by_half(corpus.pixels, corpus.rows[regular])

    def draw(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        count, targets, references = self._shape
        rows = self._corpus.rows
        faces = rng.choice(len(rows), count, p=self._chances)
        characters = np.array([rng.choice(self._drawn[face], targets + references) for face in faces])
        presence = np.ones((count, references), np.float32)
        for face, own, present in zip(faces, characters, presence, strict=True):
            if rng.random() < _RELATED_SHARE:
                for slot in range(min(targets, references)):
                    own[targets + slot] = self._related(rng, face, own[slot], own[targets + slot])
            elif rng.random() < _FEWER_SHARE and references > 1:
                present[rng.integers(1, references) :] = 0
        content = [[self._content(rng, f, c) for c in own[:targets]] for f, own in zip(faces, characters, strict=True)]
        return {
            "faces": faces.astype(np.int32),
            "characters": characters.astype(np.int32),
            "glyphs": rows[faces[:, None], characters],
            "content": np.array(content, np.int32),
            "presence": presence,
            "inventions": invent(rng, count),
            "gate": (rng.random(count) < _GATE_SHARE).astype(np.float32),
            "noise": rng.standard_normal((count, self._style_size), np.float32),
        }

    def _related(self, rng: np.random.Generator, face: int, character: int, otherwise: int) -> int:
        near = self._neighbours[character, rng.choice(len(_HALVES), p=_HALF_CHANCES)]
        near = near[(near >= 0) & (self._corpus.rows[face, near] >= 0)][:_NEAREST]
        return near[rng.integers(len(near))] if len(near) else otherwise

    def _content(self, rng: np.random.Generator, face: int, character: int) -> int:
        rows, region = self._corpus.rows, self._corpus.faces[face].region
        pool = (self._any if rng.random() < _ANY_CONTENT_SHARE else self._plain)[region]
        if not len(pool) or (region == "SC" and rng.random() < _KAI_SHARE):
            return rows[_KAI, character]
        source = pool[rng.integers(len(pool))]
        if rows[source, character] < 0 or (source == face and rng.random() > _OWN_CONTENT_SHARE):
            source = _KAI
        return rows[source, character]


def neighbours_by_half(pixels: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """(characters, 4, 24): for each half of each character of a face, the others most like it there, or -1."""
    drawn = np.flatnonzero(rows >= 0)
    small = pixels[rows[drawn]].reshape(-1, 32, 4, 32, 4).sum(2, np.uint16).sum(3, np.float32)
    small = gaussian_filter(small, (0, 0.7, 0.7))
    count = min(_NEIGHBOURS, len(drawn) - 1)
    neighbours = np.full((len(rows), len(_HALVES), _NEIGHBOURS), -1)
    for index, half in enumerate(_HALVES):
        vectors = small[half].reshape(len(drawn), -1)
        vectors = vectors - vectors.mean(0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
        distance = -vectors @ vectors.T
        np.fill_diagonal(distance, np.inf)
        near = np.argpartition(distance, count, axis=1)[:, :count]
        order = np.take_along_axis(distance, near, 1).argsort(1)
        neighbours[drawn, index, :count] = drawn[np.take_along_axis(near, order, 1)]
    return neighbours
