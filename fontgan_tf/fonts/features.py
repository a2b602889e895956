"""OpenType features: the rules by which a text engine swaps one glyph for another, and kerns.

Each function adds to a TTFont in place, after any rules that the font has already. Glyphs are given by name.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from fontTools.otlLib import builder
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables import otTables

from fontgan_tf.fonts.latin.kerning import Kerning

REACH = 12
"""A character takes its next form if it occurs among this many glyphs before it."""
MAX_ROTATING = 1000
"""The most characters with alternates. The table's 16-bit offsets reach the rules that they share from no more."""
_SCRIPTS = "DFLT", "hani", "latn"
_FALLBACK_SCRIPTS = {"DFLT", "dflt", "latn"}  # where engines look if a font lacks the text's script
_NO_REQUIRED_FEATURE = 0xFFFF


def has_vertical_forms(font: TTFont) -> bool:
    listed = font["GSUB"].table.FeatureList if "GSUB" in font else None
    return listed is not None and any(record.FeatureTag == "vert" for record in listed.FeatureRecord)


def add_vertical_forms(font: TTFont, forms: Mapping[str, str]) -> None:
    """Each glyph gives way to its form in vertical text."""
    if forms:
        _enable(font, "GSUB", "vert", [_add_swap(font, forms)])


def add_forms_between(font: TTFont, forms: Mapping[str, str], neighbours: Collection[str]) -> None:
    """Each glyph gives way to its form where it has one of the `neighbours` on both sides."""
    if not forms:
        return
    around = [builder.buildCoverage({*neighbours, *forms, *forms.values()}, font.getReverseGlyphMap())]
    own = builder.buildCoverage(forms, font.getReverseGlyphMap())
    rule = _chain(around, own, around, _calling(_add_swap(font, forms)))
    _enable(font, "GSUB", "calt", [_add_lookup(font, "GSUB", [rule])])


def add_sideways_quotes(font: TTFont, forms: Mapping[str, str], upright: Collection[str]) -> None:
    """In a column, the two quotes of `forms`, opening then closing, take them unless they enclose `upright` text."""
    opening, closing, both, within = (
        builder.buildCoverage(each, font.getReverseGlyphMap())
        for each in (*([quote] for quote in forms), forms, upright)
    )
    # The first rule that matches ends the search, even if it does nothing.
    rules = [_chain([], opening, [within], []), _chain([within], closing, [], [])]
    rules.append(_chain([], both, [], _calling(_add_swap(font, forms))))
    _enable(font, "GSUB", "vert", [_add_lookup(font, "GSUB", rules)])


def add_rotation(font: TTFont, alternates: Mapping[str, Sequence[str]]) -> None:
    """A glyph that recurs within `REACH` takes each of its alternates in turn, and then starts again.

    Each character has a subtable in which its forms are classes 1, 2, 3 and so on, and all other glyphs are class 0.
    "Class n, then a run of class 0" is thus its last use, whatever lies between, and one set of rules serves for all.
    """
    if not alternates:
        return
    rules = []
    for turn in range(max(map(len, alternates.values()))):
        swap = _add_swap(font, {name: forms[turn] for name, forms in alternates.items() if turn < len(forms)})
        common = {"Input": [], "LookAhead": [], "SubstLookupRecord": _calling(swap)}
        rules += [_table("ChainSubClassRule", Backtrack=[0] * gap + [turn + 1], **common) for gap in range(REACH)]
    subtables = []
    for name, forms in alternates.items():
        classes = _table("ClassDef", classDefs={form: number for number, form in enumerate([name, *forms], 1)})
        subtables.append(
            _table(
                "ChainContextSubst",
                Format=2,
                Coverage=_table("Coverage", glyphs=[name]),
                BacktrackClassDef=classes,
                InputClassDef=classes,
                LookAheadClassDef=classes,
                ChainSubClassSet=[None, _table("ChainSubClassSet", ChainSubClassRule=rules[: len(forms) * REACH])],
            )
        )
    lookup = _add_lookup(font, "GSUB", subtables)
    for feature in "calt", "vert":  # Engines leave calt off in vertical text.
        _enable(font, "GSUB", feature, [lookup])


def add_kerning(font: TTFont, kerning: Kerning) -> None:
    """Pair kerning, by classes."""
    if not kerning.values.any():
        return
    records = {
        value: _table("Class2Record", Value1=builder.buildValue({"XAdvance": value}), Value2=None)
        for value in set(kerning.values.ravel().tolist())
    }
    pairs = _table(
        "PairPos",
        Format=2,
        ValueFormat1=builder.buildValue({"XAdvance": 0}).getFormat(),
        ValueFormat2=0,
        Coverage=builder.buildCoverage(kerning.firsts, font.getReverseGlyphMap()),
        ClassDef1=_table("ClassDef", classDefs=kerning.firsts),
        ClassDef2=_table("ClassDef", classDefs=kerning.seconds),
        Class1Record=[
            _table("Class1Record", Class2Record=list(map(records.get, row))) for row in kerning.values.tolist()
        ],
    )
    _enable(font, "GPOS", "kern", [_add_lookup(font, "GPOS", [pairs])])


def _table(kind: str, **fields: Any) -> Any:
    table = getattr(otTables, kind)()
    vars(table).update(fields)
    return table


def _chain(before: list[Any], own: Any, after: list[Any], calls: list[Any]) -> Any:
    """A rule for a glyph in the coverage `own`, between glyphs in those `before` and `after` it."""
    coverages = {"BacktrackCoverage": before, "InputCoverage": [own], "LookAheadCoverage": after}
    return _table("ChainContextSubst", Format=3, SubstLookupRecord=calls, **coverages)


def _calling(lookup: int) -> list[Any]:
    return [_table("SubstLookupRecord", SequenceIndex=0, LookupListIndex=lookup)]


def _add_swap(font: TTFont, forms: Mapping[str, str]) -> int:
    return _add_lookup(font, "GSUB", [builder.buildSingleSubstSubtable(forms)])


def _add_lookup(font: TTFont, tag: str, subtables: list[Any]) -> int:
    """Appends a lookup to the GSUB or GPOS table, and returns its index."""
    if tag not in font:
        font[tag] = newTable(tag)
        font[tag].table = _table(tag, Version=0x10000, ScriptList=None, FeatureList=None, LookupList=None)
    table = font[tag].table
    table.ScriptList = table.ScriptList or _table("ScriptList", ScriptRecord=[])
    table.FeatureList = table.FeatureList or _table("FeatureList", FeatureRecord=[])
    table.LookupList = table.LookupList or _table("LookupList", Lookup=[])
    table.LookupList.Lookup.append(builder.buildLookup(subtables))
    return len(table.LookupList.Lookup) - 1


def _enable(font: TTFont, tag: str, feature: str, lookups: list[int]) -> None:
    """Makes the lookups part of a feature in every language of the font."""
    table = font[tag].table
    records, languages = table.FeatureList.FeatureRecord, _languages(table.ScriptList.ScriptRecord)
    # An engine takes just one feature of a name from a language, so the font's own is extended if it has one.
    own = {index for index, record in enumerate(records) if record.FeatureTag == feature}
    for index in own:
        records[index].Feature.LookupListIndex = [*records[index].Feature.LookupListIndex, *lookups]
    lacking = [language for language in languages if own.isdisjoint(language.FeatureIndex)]
    if not lacking:
        return
    place = sum(record.FeatureTag <= feature for record in records)  # They are kept in alphabetical order.
    added = _table("Feature", FeatureParams=None, LookupListIndex=lookups)
    records.insert(place, _table("FeatureRecord", FeatureTag=feature, Feature=added))
    for language in languages:
        language.FeatureIndex = [index + (index >= place) for index in language.FeatureIndex]
        language.ReqFeatureIndex += place <= language.ReqFeatureIndex < _NO_REQUIRED_FEATURE
    for language in lacking:
        language.FeatureIndex = sorted([*language.FeatureIndex, place])


def _languages(scripts: list[Any]) -> list[Any]:
    """The language systems of these script records, to which enough are added that any text finds one.

    Adding a script would hide the rules that its text now falls back on, so that is done only if there are none.
    """
    tags = {record.ScriptTag for record in scripts}
    wanted: Iterable[str] = () if tags & _FALLBACK_SCRIPTS else _SCRIPTS
    for tag in set(wanted) - tags:
        default = _table("DefaultLangSys", LookupOrder=None, ReqFeatureIndex=_NO_REQUIRED_FEATURE, FeatureIndex=[])
        script = _table("Script", DefaultLangSys=default, LangSysRecord=[])
        scripts.append(_table("ScriptRecord", ScriptTag=tag, Script=script))
    scripts.sort(key=lambda record: record.ScriptTag)
    defaults = [record.Script.DefaultLangSys for record in scripts if record.Script.DefaultLangSys]
    return defaults + [language.LangSys for record in scripts for language in record.Script.LangSysRecord]
