"""The optimiser of `letter_fit`: a change to the speller's vector for each context of each written character."""

import numpy as np

from fontgan_tf.handwriting.fewshot.own_letters import Context, contexts

# For each of a character's `contexts`, and last for that one written copy, which takes up what is peculiar to it:
# the size of the first step, and the share of the change that each step gives back.
_RATES = np.array([0.3, 0.1, 0.1, 0.05, 0.15], np.float32)
_DECAYS = np.array([0, 0.1, 0.1, 0, 0.1], np.float32)
_LETTER, _BEFORE, _AFTER, _COPY = 0, 1, 2, 4
_MOMENTUM = 0.5
# The painter heeds a few directions far more than the rest. Full whitening, at 0.5, fits closer but smudges new words.
_WHITENING, _LEAST_VARIANCE = 0.3, 0.1


class LetterDescent:
    """Adagrad with momentum and one step size to a vector, on partly whitened gradients.

    Args:
        text: All the labels, with a space after each. A place is an index into it. Spaces are never changed.
        width: That of the speller's vectors.
    """

    def __init__(self, text: str, width: int) -> None:
        self._rows: dict[Context | int, int] = {}
        keys = ((*own, place) for place, own in enumerate(contexts(text)))
        self._rows_at = np.array([[self._rows.setdefault(key, len(self._rows)) for key in own] for own in keys])
        self._is_letter = np.array([character != " " for character in text])
        self._values, self._velocities = np.zeros((2, len(self._rows), width), np.float32)
        self._squares = np.full((len(self._rows), 1), 1e-9, np.float32)
        self._covariance, self._whitening = np.zeros((width, width)), np.eye(width, dtype=np.float32)
        self._history: list[np.ndarray] = []

    def at(self, places: np.ndarray) -> np.ndarray:
        """The whole change to the character at each place, so far."""
        return self._values[self._rows_at[places]].sum(axis=1) * self._is_letter[places, None]

    def step(self, places: np.ndarray, gradients: np.ndarray) -> None:
        """Moves the changes against the gradients at the vectors of those places."""
        letters = self._is_letter[places]
        gradients = gradients[letters]
        self._covariance += gradients.T @ gradients
        gradients = gradients @ self._whitening
        for rows, rate, decay in zip(self._rows_at[places[letters]].T, _RATES, _DECAYS, strict=True):
            moved = np.unique(rows)
            summed = (moved[:, None] == rows) @ gradients
            self._squares[moved] += np.square(summed).mean(axis=1, keepdims=True)
            self._velocities[moved] = _MOMENTUM * self._velocities[moved] + summed / np.sqrt(self._squares[moved])
            self._values[moved] -= decay * self._values[moved] + rate * self._velocities[moved]

    def end_pass(self) -> None:
        """To be called when every word has had a step."""
        self._history.append(self._values.copy())
        variances, directions = np.linalg.eigh(self._covariance)
        gains = (variances / variances.mean() + _LEAST_VARIANCE) ** -_WHITENING
        gains /= np.sqrt(np.average(gains**2, weights=variances))  # so that gradients keep their size
        self._whitening = ((directions * gains) @ directions.T).astype(np.float32)

    def changes(self) -> dict[Context, np.ndarray]:
        """The change for each context, averaged over the later half of the passes.

        A letter between new neighbours is the mean of its written copies, so one that was written once is that copy.
        """
        values, written = np.mean(self._history[len(self._history) // 2 :], axis=0), self._rows_at[self._is_letter]
        for letter in np.unique(written[:, _LETTER]):
            own = written[written[:, _LETTER] == letter]
            for kind in (_BEFORE, _AFTER, _COPY):
                mean = values[own[:, kind]].mean(axis=0)
                values[letter] += mean
                values[np.unique(own[:, kind])] -= mean
        return {key: values[row] for key, row in self._rows.items() if isinstance(key, tuple) and key[1] != " "}
