"""Reads a copy of IAM form by form, and accounts for every record that it does not turn into a word."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from fontgan_tf.datasets.iam.copies import IamCopy
from fontgan_tf.datasets.iam.forms import frame_form
from fontgan_tf.datasets.iam.records import WordRecord
from fontgan_tf.datasets.words.word_corpus import Frame, Word
from fontgan_tf.errors import FontganError
from fontgan_tf.progress import Progress, silent


@dataclass
class IamReport:
    """What became of the records of words.txt: each is a word, was joined to one, or was skipped.

    Attributes:
        words, writers: How many each split has.
        joined: Marks of punctuation that were put back on their words.
        skipped: How many records, by reason.
        unlabelled_images: Word images that words.txt has no record of.
    """

    split_rule: str = ""
    records: int = 0
    words: dict[str, int] = field(default_factory=dict)
    writers: dict[str, int] = field(default_factory=dict)
    joined: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    unlabelled_images: int = 0

    def __str__(self) -> str:
        rows = [(self.records, "records in words.txt")]
        rows += [(count, f"{split} words, by {self.writers[split]} writers") for split, count in self.words.items()]
        rows += [(self.joined, "marks of punctuation joined to their words")]
        rows += [(count, f"skipped: {reason}") for reason, count in self.skipped.items()]
        rows += [(self.unlabelled_images, "further images have no record")]
        return "\n".join([*(f"{count:>9,} {what}" for count, what in rows if count), f"Split by {self.split_rule}"])


def read_words(
    copy: IamCopy, frame: Frame, report: IamReport, progress: Progress = silent
) -> Iterator[tuple[str, Word]]:
    """Each word with its id. `report` is complete once the last has been taken."""
    skipped = Counter(copy.unusable.values()) + copy.nameless
    wanted = set()
    for word_id, record in copy.records.items():
        if reason := _reason_against(record, copy):
            skipped[reason] += 1
        else:
            wanted.add(word_id)
    writers = defaultdict(list)
    done = 0
    for form_id, files in _whole_forms(copy, wanted):
        form, writer = frame_form(files, frame), copy.writers[form_id]
        for word in form.words:
            writers[copy.splits[writer]].append(writer)
            yield word.id, Word(word.ink, word.text, writer, form_id, copy.splits[writer], word.gap)
        skipped += form.skipped
        report.joined += form.joined
        done += len(files)
        progress("Reading IAM", done, len(wanted))
    if not writers:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
        raise FontganError(f"{copy.path}: no word is usable ({reasons})")
    report.split_rule = copy.split_rule
    report.records = len(copy.records) + len(copy.unusable) + copy.nameless.total()
    report.words = {split: len(writers[split]) for split in sorted(writers, reverse=True)}
    report.writers = {split: len(set(writers[split])) for split in report.words}
    report.skipped = dict(skipped.most_common())
    report.unlabelled_images = len(copy.image_ids - copy.records.keys() - copy.unusable.keys())


def _reason_against(record: WordRecord, copy: IamCopy) -> str | None:
    if record.id not in copy.image_ids:
        return "no image"
    if record.form not in copy.writers:
        return "form has no writer"
    return None if copy.writers[record.form] in copy.splits else "writer is in neither half of the split"


def _whole_forms(copy: IamCopy, wanted: set[str]) -> Iterator[tuple[str, dict[WordRecord, bytes]]]:
    """Each form as soon as its last image is read. A compressed archive can only be read in its own order."""
    sizes = Counter(copy.records[word_id].form for word_id in wanted)
    forms: dict[str, dict[WordRecord, bytes]] = defaultdict(dict)
    for word_id, data in copy.images(wanted):
        record = copy.records[word_id]
        forms[record.form][record] = data
        if len(forms[record.form]) == sizes[record.form]:
            yield record.form, forms.pop(record.form)
