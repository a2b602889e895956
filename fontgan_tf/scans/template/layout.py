"""Where everything is on the template. Lengths are millimetres, right and down from the top left mark's centre.

Printed sheets must stay readable. Pages may be appended, but any other change needs a new VERSION, with this one kept.
"""

import string
import zlib
from collections.abc import Sequence

import numpy as np

VERSION = 1

# Each hanzi is the one of the 1,500 commonest that adds most to the coverage of common components.
PAGES = (
    "永我家道事起看想得没花明数说经员部分理利族情府出路的力军银领据流次等点制马新火好神强获就破都装们过平话可空编"
    "当难美要生病政联感罗形现共系需包被海，。、？！：；“”",
    "组院动科这两由街色及验比铁少斯之通盘建摇留非常禁不襄革产配较朝笑快饭翻加到该来卷消题弹死给气先求照也只亚成水"
    "考最避代南公今模鸟究谈场确原真输治任技风同身却鱼线怎湖",
    "易安容区果整高错良博长奇群急围带才望并魏你福底子上然预便牙司除创喝龙春独变父境些离发门管因登兵朱航言必距精毛"
    "桥济语有酸本国那震够义直施票疑重前争它彩论监搜宣价光录",
    string.digits + string.ascii_uppercase + string.ascii_lowercase + "（）《》‘’.,?!:;()-+=/%",
    "切卖将熟督甚希截烧民资或牌告背东若金费以筑弟遇皇办遭峡麻列换会危与于鄂宗跳传武象策班吃客指廷调既刚势瓦步涓深"
    "章署能州足免活磁属兼尚段狐虑知黑普秀增折营世尽兴百陵面",
    "星承均向顿终太端坐激操越总统帝影兰藏购报程繁结保无行沙尊别旁康网鼓骨遗约连害觉夏某存初锋吴假县朋型演混慢陷参"
    "秋则遍港左缓战塔汤商间把张互聚杀定昌责荒苗党为珍完警肉",
)

_THRICE = [
    "".join(each * 3 for each in text) for text in (string.ascii_lowercase, string.ascii_uppercase, string.digits)
]
LATIN_PAGES = {
    32: _THRICE[0] + ".,'",
    33: _THRICE[1] + "?!-",
    34: _THRICE[2] + ':;"()[]{}/\\|&@#%*+=<>^_`~$€£¥¢§°×÷±©µ«»‘’“”ßæÆœŒþÞð',
}
"""The pages for a Latin font, by the number that their bars hold."""
CHOSEN_PAGE, CHOSEN_CELLS = 63, 54
"""The number of any page of characters that the user chose, and how many it holds. A QR code lists them."""

WIDTH, HEIGHT = 176.0, 244.0
MARKS = np.array([[0, 0], [WIDTH, 0], [WIDTH, HEIGHT], [0, HEIGHT]])
"""The centres of the nested squares, clockwise."""
MARK_SIDE = 9.8

CELL = 18.0
CELLS = np.array([(-3 + 20.5 * column, 16.5 + 25 * row) for row in range(9) for column in range(9)])
"""The top left corner of each cell, in reading order."""

# Above each cell are an anchor, by which the reader follows a bent sheet, and the character to write.
ANCHOR, ANCHOR_SIDE = np.array([1.0, -3.0]), 2.0
PROMPT, PROMPT_SIZE = np.array([3.2, -1.5]), 4.4
HEADING_BOX = np.array([-1.0, -6.2, 8.6, -0.1])

LIST_BOX, LIST_MODULE = np.array([48.0, 160.0, 128.0, 239.0]), 1.1
"""Where the QR code of a page of chosen characters is, and the side of one of its squares."""

_VERSION_BITS, _PAGE_BITS, _CHECK_BITS = 4, 6, 14
BARS = np.array([(19 + 6.0 * bit, HEIGHT) for bit in range(_VERSION_BITS + _PAGE_BITS + _CHECK_BITS)])
"""The centres of the bars of the page code."""
BAR_WIDTH, BAR_HEIGHT = 4.0, 7.0


def fixed_characters(page: int) -> str | None:
    """What the cells of the page with this number are for, if it is one of the fixed pages."""
    return (dict(enumerate(PAGES, 1)) | LATIN_PAGES).get(page)


def anchored_cells(page: int) -> np.ndarray:
    """Those of the `CELLS` that have an anchor on the page with this number."""
    return CELLS[:CHOSEN_CELLS] if page == CHOSEN_PAGE else CELLS


def encode(page: int, version: int = VERSION) -> list[bool]:
    """Which bars are printed on a page, counted from 1."""
    number = version << _PAGE_BITS | page
    code = number << _CHECK_BITS | zlib.crc32(number.to_bytes(2)) % 2**_CHECK_BITS
    return [digit == "1" for digit in f"{code:0{len(BARS)}b}"]


def decode(bars: Sequence[bool]) -> tuple[int, int] | None:
    """The page and the layout's version, or None if the bars are no page code."""
    number = int("".join("01"[bar] for bar in bars), 2) >> _CHECK_BITS
    version, page = divmod(number, 2**_PAGE_BITS)
    return (page, version) if page and version and encode(page, version) == list(bars) else None
