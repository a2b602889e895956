"""The passage that `fontgan template` prints to be copied. A copy of it needs no typed transcription."""

PASSAGE = (
    "Dear Quentin,\n"
    "Just before six on Friday we took the ferry from York Bridge with Zoe, Max and Uncle Victor. "
    "Everything was quiet, though a lazy breeze kept pushing our jackets about. "
    "Have you ever seen Long Island in October? "
    "None of the old station houses are quite what people expect, and each has its own little garden. "
    "Kate bought five dozen eggs, which Peter mixed into a very nice apple cake. "
    "What a grand morning this was! Should you come and join us for Xmas, call Rachel Green at 430 Abbey Close, "
    "on 195 268 3704 or 581 6297. Thanks again,\n"
    "Sam"
)
"""It has every capital, each small letter and digit at least twice, and the fifty commonest pairs of letters in
English. Sheets that people have copied must go on matching, so never reword it."""
