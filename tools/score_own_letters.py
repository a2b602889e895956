"""Measures how near the pages' Latin words come to a writer's own, on IAM's writers that the shipped weights never saw.

    python tools/score_own_letters.py IAM [--writers 205 209] [--picture words.png]

A hand is made from 60 of a writer's words and their text. It then writes words that the writer wrote twice and that
are not among the 60. Each is scored against one real copy, beside every other writer's copy of that word.
"""

import argparse
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from fontgan_tf.datasets.iam.copies import IamCopy
from fontgan_tf.datasets.iam.reading import IamReport, read_words
from fontgan_tf.datasets.iam_split import SHIPPED_WRITERS
from fontgan_tf.datasets.words.word_corpus import NO_GAP, Word
from fontgan_tf.handwriting.scribe import load_scribe
from fontgan_tf.ink.line_frame import HEIGHT, trim
from fontgan_tf.ink.sheets import tile
from fontgan_tf.metrics.hand_match import hand_match
from fontgan_tf.metrics.ocr import character_error_rate, read_lines
from fontgan_tf.metrics.word_shapes import describe_words
from fontgan_tf.pages.latin.hand import LatinHand
from fontgan_tf.pages.latin.inking import HEADROOM, Inker
from fontgan_tf.pages.latin_script import single_line
from fontgan_tf.scans.lines import labels

TUNED_ON = ("194", "198", "205", "209")
"""The fit's settings were chosen on these writers, so they are left out unless they are asked for."""
KNOWN, FEWEST_WRITERS, MOST_COPIES = 60, 5, 3
LINE_WORDS, MOST_LINES, GAP = 5, 6, 24
REAL = "real"


def unseen_writers(folder: Path) -> dict[str, list[Word]]:
    """Each one's words, in the order in which they were written."""
    copy = IamCopy(folder)
    copy.splits = {writer: split for writer, split in copy.splits.items() if writer not in SHIPPED_WRITERS}
    writers = defaultdict(list)
    for _, word in sorted(read_words(copy, "lines", IamReport()), key=lambda pair: pair[0]):
        writers[word.writer].append(word)
    return writers


def held_out(words: list[Word], common: set[str]) -> list[str]:
    """The common words that a writer wrote twice, as many as leave KNOWN others."""
    texts, spare = [], len(words) - KNOWN
    for text, count in sorted(
        Counter(word.text for word in words).items(), key=lambda row: (row[1], -len(row[0]), row)
    ):
        if 1 < count <= spare and text in common:
            texts.append(text)
            spare -= count
    return texts


def hands(known: list[Word], rng: np.random.Generator) -> tuple[dict[str, LatinHand], bool]:
    """The hand with no fit, fitted with the text, and with none; and whether a shuffled text is the same as none."""
    readings, texts = list(labels.read_words([word.ink for word in known])), [word.text for word in known]
    found: dict[str, list[str | None]] = {"no fit": [None] * len(known)}
    found |= {"text": labels.label_words(readings, " ".join(texts)), "no text": labels.label_words(readings)}
    harmless = labels.label_words(readings, " ".join(rng.permutation(texts))) == found["no text"]
    best = np.argsort([-min(word.ink.shape[1], 80) for word in known], kind="stable")  # A page's short words go last.
    inks, gaps = [known[index].ink for index in best], [word.gap for word in known if word.gap != NO_GAP]
    return {name: LatinHand(inks, gaps, labels=[own[index] for index in best]) for name, own in found.items()}, harmless


def write(inker: Inker, texts: list[str], rng: np.random.Generator) -> list[np.ndarray]:
    """Each text as a page would have it, in the frame of the real words."""
    lines = [single_line(inker, text, 1.0, rng) for text in texts]
    return [ink[HEADROOM : HEADROOM + HEIGHT] for ink in inker.ink(lines, 1.0, 1.0, rng)]


def spaced(words: list[np.ndarray]) -> np.ndarray:
    return np.hstack([np.pad(trim(word), ((0, 0), (GAP // 2,) * 2)) for word in words])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("iam", type=Path)
    parser.add_argument("--writers", nargs="+")
    parser.add_argument("--picture", type=Path, help="for each writer, a row of words by each hand, then the real ones")
    arguments = parser.parse_args()

    writers = unseen_writers(arguments.iam)
    copies: dict[str, dict[str, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))
    for writer, words in writers.items():
        for word, shape in zip(words, describe_words([spaced([word.ink]) for word in words]), strict=True):
            copies[word.text][writer].append(shape)
    common = {text for text, own in copies.items() if len(own) >= FEWEST_WRITERS and len(text) > 1 and text.isalpha()}

    matches: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    read: dict[str, list[str]] = defaultdict(list)
    labelled, seconds = defaultdict(list), defaultdict(list)
    said, chances, rows, ignored = [], [], [], 0
    for writer in arguments.writers or sorted(set(writers) - set(TUNED_ON)):
        words, rng = writers[writer], np.random.default_rng(int(writer))
        if not (texts := held_out(words, common)):
            continue
        known = [word for word in words if word.text not in texts][:KNOWN]
        new = list({w.text: w for w in words if w.text not in {other.text for other in known}}.values())
        lines = [new[first : first + LINE_WORDS] for first in range(0, len(new), LINE_WORDS)][-MOST_LINES:]
        line_texts = [" ".join(word.text for word in line) for line in lines]
        trials = [(text, n) for text in texts for n in range(min(len(copies[text][writer]), MOST_COPIES))]

        made, pictures = {}, {}
        made_from, harmless = hands(known, rng)
        ignored += harmless
        for name, hand in made_from.items():
            started = time.process_time()
            inker = Inker(load_scribe(), hand)
            seconds[name].append(time.process_time() - started)
            labelled[name].append(sum(map(bool, hand.labels)))
            made[name] = describe_words(write(inker, [text for text, _ in trials], rng))
            pictures[name] = write(inker, line_texts, rng)
        made[REAL] = np.array([copies[text][writer][n - 1] for text, n in trials])
        pictures[REAL] = [spaced([word.ink for word in line]) for line in lines]

        for trial, (text, n) in enumerate(trials):
            written = np.array([copies[text][writer][n], *(own[0] for w, own in copies[text].items() if w != writer)])
            chances.append(1 / len(written))
            for name, shapes in made.items():
                matches[name][writer] += hand_match(shapes[trial, None], written[:, None], 0).tolist()
        for name, inks in pictures.items():
            read[name] += read_lines(inks)
            rows.append(inks[-3:])
        said += line_texts
        print(writer, len(trials), *(f"{name} {np.mean(own[writer]):.0%}" for name, own in matches.items()), flush=True)

    print(f"{len(matches[REAL])} writers, {len(chances)} words, chance {np.mean(chances):.1%}; {len(said)} lines")
    for name, own in matches.items():
        match, error = np.concatenate(list(own.values())).mean(), character_error_rate(read[name], said)
        print(f"{name:14} hand match {match:.1%}, character error {error:.1%}", end="")
        print(f", {np.mean(labelled[name]):.0f} labels, {np.mean(seconds[name]):.1f} CPU-s" if name != REAL else "")
    print(f"A shuffled text gave the same labels as none for {ignored} writers")
    if arguments.picture:
        tile(rows).save(arguments.picture)


if __name__ == "__main__":
    main()
