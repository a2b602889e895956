"""The page in each language, rendered from the session. Everything put into it is escaped."""

import tomllib
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

import jinja2

from fontgan_tf import Hand
from fontgan_tf.errors import Message
from fontgan_tf.studio import choices, font_orders, page_orders
from fontgan_tf.studio.session import Session
from fontgan_tf.studio.tray import Kind, Tray
from fontgan_tf.translation import Catalogue, Language, catalogue, translated

HERE = Path(__file__).parent
MAX_SHOWN_SAMPLES = 1000

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.globals |= {
    "Kind": Kind,
    "OPTIONS": choices.OPTIONS,
    "RANGES": choices.RANGES,
    "HAND_NAMES": choices.HAND_NAMES,
    "MAX_SHOWN_SAMPLES": MAX_SHOWN_SAMPLES,
    "MAX_TRIAL_TEXT": font_orders.MAX_TRIAL_TEXT,
    "PREVIEWED_CHARACTERS": page_orders.PREVIEWED_CHARACTERS,
    "built_in_hands": Hand.built_in_names,
    "mix_of": font_orders.Mix.of,
}


@cache
def words(language: Language) -> Catalogue:
    """The package's catalogue, with the studio's advice in place of the command line's."""
    advice, translations = tomllib.loads((HERE / "advice.toml").read_text("utf-8")), catalogue(language)
    return {**translations, **{theirs: translations.get(ours, ours) for theirs, ours in advice.items()}}


def explain(message: str, session: Session, language: Language) -> str:
    """A message of the API's, with files called as their owner knows them."""
    return translated(Message(message).renamed(session.workspace.users_name), words(language))


def render(session: Session, tab: str, language: Language) -> str:
    """The whole page, with the "font" or the "pages" tab open. It starts the preview that the page needs."""
    # Read first: if a job ends while the page is rendered, the browser then comes back soon for its result.
    busy = session.busy
    session.prepare(tab)
    state = session.state
    return _TEMPLATES.get_template(f"{tab}.html").render(
        session=session,
        state=state,
        choices=state.choices,
        busy=busy or session.busy,
        tab=tab,
        language=language,
        tiles_html=_tiles(state.tray, language),
        _=partial(_say, language),
        explain=lambda message: explain(message, session, language),
    )


@lru_cache(2)
def _tiles(tray: Tray, language: Language) -> str:
    """Most of the page, which is asked for several times a second while a job runs."""
    return _TEMPLATES.get_template("tiles.html").render(tray=tray, _=partial(_say, language))


def _say(language: Language, template: str, /, **arguments: Any) -> str:
    return translated(Message(template, **arguments), words(language))
