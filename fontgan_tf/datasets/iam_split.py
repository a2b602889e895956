"""Which of IAM's writers are for training and which for testing."""

from collections.abc import Collection, Iterable

from fontgan_tf.datasets.iam.records import writer_id

SHIPPED_WRITERS = frozenset(
    writer_id(number)
    for number in (*range(168), 171, 174, 176, 178, 182, 184, 192, 193, 197, 202, *range(210, 266))
    if number not in (57, 101)
)
"""The 232 writers that the shipped weights were trained on. They are never unseen writers for that model."""

STANDARD = "the standard split, from the copy's gan.iam.*.gt.filter27 files"
FIXED = "the fixed rule: odd-numbered writers are for testing, unless the shipped weights were trained on them"


def fixed_split(writers: Iterable[str]) -> dict[str, str]:
    """Each writer's split by a rule that depends on the id alone, so that partial and whole copies agree."""
    return {writer: "test" if int(writer) % 2 and writer not in SHIPPED_WRITERS else "train" for writer in writers}


def listed_split(train: Collection[str], test: Collection[str]) -> dict[str, str]:
    """Each listed writer's split. One who is in both lists is for training."""
    return dict.fromkeys(test, "test") | dict.fromkeys(train, "train")
