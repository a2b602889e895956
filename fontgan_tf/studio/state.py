"""All that the user has given and chosen. The page is rendered from it, and every result is made from it."""

import random
import string
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from fontgan_tf import Hand
from fontgan_tf.errors import Message
from fontgan_tf.studio.choices import BUILT_IN, LATIN, MINE, NOTHING, Choices
from fontgan_tf.studio.tray import Drop, Kind, Tray

KEPT_RANDOM_STYLES = 5
_SEEDS = range(1, 1000)
_PROMPTS = "永我家道事起看想得没花明数说经部"
_PANGRAM = "The quick brown fox jumps over the lazy dog."


@dataclass(frozen=True)
class State:
    """It is never changed, only replaced, so a job can keep the one that it was started in.

    Attributes:
        wishes: the choices as they were made. One may name a style that is no longer there.
        seeds: of the random styles on offer.
        sheet: the photo of the user's own paper.
    """

    tray: Tray = field(default_factory=Tray)
    wishes: Choices = field(default_factory=Choices)
    seeds: tuple[str, ...] = ()
    sheet: Path | None = None

    @property
    def styles(self) -> dict[str, Message]:
        """Those on offer, with their labels."""
        own = {MINE: Message("My samples")} if self.tray.has_hanzi else {}
        invented = {seed: Message("Random {seed}", seed=seed) for seed in self.seeds}
        return own | {BUILT_IN: Message("Built-in brush")} | invented

    @property
    def hands(self) -> list[str]:
        own = [MINE] * (self.tray.has_hanzi or self.tray.has_words)
        return [*own, NOTHING, *Hand.built_in_names("latin"), *Hand.built_in_names("chinese")]

    @cached_property
    def choices(self) -> Choices:
        """The choices that hold: what is wished for and is not on offer has given way to what is."""
        wishes, styles = self.wishes, self.styles
        latin = wishes.characters == LATIN and self.tray.has_letters
        return replace(
            wishes,
            style=wishes.style if wishes.style in styles else next(iter(styles)),
            second_style=wishes.second_style if wishes.second_style in styles else NOTHING,
            hand=wishes.hand if wishes.hand in self.hands else NOTHING,
            characters=wishes.characters if latin or wishes.characters != LATIN else Choices.characters,
            trial_text=_PANGRAM if latin and wishes.trial_text == Choices.trial_text else wishes.trial_text,
        )

    def choosing(self, **values: Any) -> Self:
        return replace(self, wishes=replace(self.wishes, **values))

    def with_drop(self, drop: Drop) -> Self:
        """With more samples, and switched to whatever they can be used for."""
        state = replace(self, tray=self.tray.with_drop(drop))
        if drop.has_hanzi:
            was_latin = self.wishes.characters == LATIN
            characters = Choices.characters if was_latin else self.wishes.characters
            return state.choosing(style=MINE, hand=MINE, characters=characters)
        if drop.kind == Kind.LETTERS and not self.tray.has_hanzi:
            return state.choosing(characters=LATIN)
        return state.choosing(hand=MINE) if drop.has_words else state

    def with_samples_of(self, earlier: "State") -> Self:
        """Back at an earlier state's samples. Other choices stay, but for those that a drop since then has switched."""
        state, wishes = replace(self, tray=earlier.tray), earlier.wishes
        if {drop.id for drop in self.tray} <= {drop.id for drop in earlier.tray}:
            return state
        return state.choosing(style=wishes.style, hand=wishes.hand, characters=wishes.characters)

    def with_next_prompt(self, worth_writing: str) -> Self:
        """Asking the pad for a character that has not been written yet."""
        wanted = string.ascii_letters if self.choices.characters == LATIN else worth_writing + _PROMPTS
        return self.choosing(prompt=next((each for each in wanted if each not in self.tray.labels), ""))

    def with_random_style(self) -> Self:
        """With a new random style chosen. The oldest makes way, unless it is being blended in."""
        seeds = [*self.seeds, random.choice([seed for seed in map(str, _SEEDS) if seed not in self.seeds])]
        if len(seeds) > KEPT_RANDOM_STYLES:
            del seeds[seeds[0] == self.wishes.second_style]
        return replace(self, seeds=tuple(seeds)).choosing(style=seeds[-1])
