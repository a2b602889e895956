"""Made-up pages and photos of them. A page is (H, W, 3) float32 from 0 to 1; lengths are pixels."""

import io
from functools import cache

import cv2
import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
from scipy import ndimage
from skimage.metrics import structural_similarity
from skimage.transform import ProjectiveTransform

from fontgan_tf.fonts.face import kai
from fontgan_tf.ink.glyph_frame import ink_box
from fontgan_tf.ink.strokes import stroke_width, thicken
from fontgan_tf.scans.template import layout
from fontgan_tf.strokes.kai import has_strokes, kai_strokes

BLACK, BLUE, RED, GREEN = (0.1, 0.1, 0.1), (0.15, 0.2, 0.6), (0.8, 0.12, 0.12), (0.3, 0.7, 0.4)


def blank(width, height):
    return np.ones((height, width, 3), np.float32)


def stamp(page, ink, left, top, colour=BLACK):
    """Lays uint8 ink on the page, as a dye."""
    left, top = round(left), round(top)
    window = page[max(top, 0) : top + ink.shape[0], max(left, 0) : left + ink.shape[1]]
    ink = ink[max(-top, 0) :, max(-left, 0) :][: window.shape[0], : window.shape[1]]
    window *= 1 - ink[..., None] / np.float32(255) * (1 - np.float32(colour))


def draw_lines(page, lines, colour, width=2):
    layer = Image.new("L", page.shape[1::-1])
    for line in lines:
        ImageDraw.Draw(layer).line(np.ravel(line).tolist(), 255, width)
    stamp(page, np.asarray(layer), 0, 0, colour)


def rice_grid(left, top, side, dash=6):
    """The lines of one 米字格: a solid border, and a dashed cross and diagonals."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * side + (left, top)
    middles = (corners[:-1] + corners[1:]) / 2
    spokes = [(corners[0], corners[2]), (corners[1], corners[3]), (middles[0], middles[2]), (middles[1], middles[3])]
    points = [np.linspace(start, end, 2 * (side // (2 * dash))) for start, end in spokes]
    return [corners, *(pair for spoke in points for pair in spoke.reshape(-1, 2, 2))]


def picture(page):
    return Image.fromarray(np.rint(page.clip(0, 1) * 255).astype(np.uint8))


def character_page(text, columns, face=None, size=96, pitch=130, colour=BLACK, seed=0, vertical=False):
    """Characters written a little unevenly in rows, or in columns from the right, and each cell's top left corner."""
    rng, rows = np.random.default_rng(seed), -(-len(text) // columns)
    places = np.array([divmod(index, columns)[::-1] for index in range(len(text))])
    if vertical:
        places = np.stack([rows - 1 - places[:, 1], places[:, 0]], axis=1)
    corners = (places + 1) * pitch
    page = blank(*(corners.max(axis=0) + 2 * pitch))
    for glyph, corner in zip((face or kai()).render(text, size)[1], corners, strict=True):
        stamp(page, glyph, *(corner + (pitch - size) / 2 + rng.uniform(-0.05, 0.05, 2) * size), colour)
    return page, corners


NOTES = (
    "今天早上我们一起去公园看花，那里有很多",
    "小朋友在草地上放风筝。中午大家坐在树下",
    "吃饭，下午又去湖边划船，直到太阳落山才",
    "回家。晚上我读了《森林报》，还给远方的",
    "老师写了一封信，问她最近身体好不好。",
)


def penned(character, size, rng, pen=0.055):
    """A character as a ballpoint writes it, on a canvas of 1.5 sizes: Kai's strokes, each a little astray."""
    side = round(1.5 * size)
    if not has_strokes(character):
        glyph = np.pad(kai().render(character, 4 * round(0.3 * size))[1][0], round(0.15 * size))
        return cv2.resize(thicken(glyph, min(0, 1.4 * pen * size - stroke_width(glyph))), (side, side))
    shape = np.array([[0.95, -0.1], [0.05, 1]]) * rng.normal(1, 0.05) + rng.normal(0, 0.03, (2, 2))
    canvas, phases = np.zeros((3 * side, 3 * side), np.uint8), rng.uniform(0, 2 * np.pi, 2)
    for stroke in kai_strokes(character):
        points = (stroke - 64) / 100
        points = points @ shape + 0.03 * np.sin(5 * points[:, ::-1] + phases) + rng.normal(0, 0.012, 2)
        line = np.rint(3 * (points * size + side / 2)).astype(np.int32)
        cv2.polylines(canvas, [line], False, 255, round(3 * pen * size * rng.uniform(0.85, 1.05)))
    return cv2.resize(canvas, (side, side), interpolation=cv2.INTER_AREA)


def notes_page(lines=NOTES, size=48, pitch=1.05, lead=1.6, paper="ruled", colour=BLUE, seed=0, vertical=False):
    """A page of close handwriting; `photograph` makes a photo of it. `pitch` and `lead` are in characters' sizes.

    The paper is "plain", "ruled", "dotted", "squared" or "composition"; the last two want a pitch of 1.35 or more.
    """
    rng, steps = np.random.default_rng(seed), np.array([pitch, lead]) * size
    count = np.array([max(map(len, lines)), len(lines)])
    width, height = np.rint((count + 3) * steps).astype(int)
    page = blank(*((height, width) if vertical else (width, height)))
    xs, ys = ((np.arange(number + 1) + 1.5) * step for number, step in zip(count, steps, strict=True))
    rules = [[(0, y), (width, y)] for y in ys]
    printed = {
        "plain": [],
        "ruled": rules,
        "dotted": [[(x, y), (x + size / 16, y)] for y in ys for x in np.arange(0, width, size / 5)],
        "squared": rules + [[(x, 0), (x, height)] for x in xs],
        "composition": [
            [(0, y + way * steps[0] / 2), (width, y + way * steps[0] / 2)]
            for y in ys[1:] - steps[1] / 2
            for way in (-1, 1)
        ]
        + [[(x, y - steps[0] / 2), (x, y + steps[0] / 2)] for y in ys[1:] - steps[1] / 2 for x in xs],
    }[paper]
    draw_lines(
        page, [np.flip(line, 1) if vertical else line for line in printed], (0.45, 0.45, 0.5), max(size // 24, 1)
    )
    for y, line in zip(ys[::-1] - steps[1] if vertical else ys, lines, strict=False):
        for x, character in zip(xs, line, strict=False):
            corner = (x, y) + steps / 2 + (rng.normal(0, 0.03, 2) - 0.75) * size
            if not character.isspace():
                stamp(page, penned(character, size, rng), *(corner[::-1] if vertical else corner), colour)
    return page


def filled_template(pdf, number, face=None, skip="", colour=BLACK, per_mm=6, seed=0, one_bit=False, characters=None):
    """A page of the template as printed, with every character but `skip` written in."""
    with pypdfium2.PdfDocument(pdf) as document:
        sheet = document[number - 1]
        printed = sheet.render(scale=2 * per_mm * 25.4 / 72, grayscale=True).to_pil()
    if one_bit:
        printed = printed.point(lambda value: 255 * (value > 190))
    page = np.asarray(printed.reduce(2).convert("RGB"), np.float32) / 255
    origin = np.array(page.shape[1::-1]) / 2 - layout.MARKS[2] / 2 * per_mm
    rng, size = np.random.default_rng(seed), round(16 * per_mm)
    for character, corner in zip(characters or layout.PAGES[number - 1], layout.CELLS, strict=False):
        for glyph in (face or kai()).render("" if character in skip else character, size)[1]:
            stamp(page, glyph, *(origin + (corner + 1 + rng.uniform(-1, 1, 2)) * per_mm), colour)
    return page


@cache
def _font(path, size):
    return ImageFont.truetype(path, size) if path else ImageFont.load_default(size)


def written_word(word, size=40, font=None):
    """A word's ink, with the baseline 1.3 sizes from the top."""
    image = Image.new("L", (round(_font(font, size).getlength(word)) + size, 2 * size))
    ImageDraw.Draw(image).text((size // 2, 1.3 * size), word, 255, _font(font, size), anchor="ls")
    left, _, right, _ = image.getbbox()
    return np.asarray(image)[:, left:right]


def text_page(lines, size=40, pitch=70, gap=30, font=None, colour=BLUE):
    """Lines of words, whose baselines are at 2, 3, 4... pitches, and each word's left, right and baseline."""
    rows = [[written_word(word, size, font) for word in line.split()] for line in lines]
    page = blank(max(sum(word.shape[1] + gap for word in row) for row in rows) + 3 * pitch, (len(rows) + 3) * pitch)
    places = []
    for number, row in enumerate(rows, 2):
        x = 1.5 * pitch
        for word in row:
            stamp(page, word, x, number * pitch - 1.3 * size, colour)
            places.append((x, x + word.shape[1], number * pitch))
            x += word.shape[1] + gap
    return page, places


def bend(page, depth):
    """The page with its middle sagging by `depth`."""
    shifts = depth * np.sin(np.linspace(0, np.pi, page.shape[1]))
    rows = (np.arange(len(page))[:, None] - shifts).clip(0, len(page) - 1.001)
    above, share, columns = rows.astype(int), np.float32(rows % 1)[..., None], np.arange(page.shape[1])
    return page[above, columns] * (1 - share) + page[above + 1, columns] * share


def shade(page, rng, depth=0.45):
    """Light that falls off across the picture, and a shadow with a fairly sharp edge."""
    y, x = np.ogrid[-0.5 : 0.5 : page.shape[0] * 1j, -0.5 : 0.5 : page.shape[1] * 1j]
    one, other = (np.float32(x * np.cos(angle) + y * np.sin(angle)) for angle in rng.uniform(0, 2 * np.pi, 2))
    shadow = 1 - depth * ((other - rng.uniform(0, 0.25)) * 40).clip(0, 1)
    return page * ((0.8 + 0.2 * one) * shadow)[..., None] * np.float32((1, 0.96, 0.88))


def photograph(page, seed=0, tilt=7, desk=(0.55, 0.36, 0.2), quality=55, perspective=0.04):
    """The page lying askew on a grained desk, in uneven light, blurred, noisy and saved as a poor JPEG."""
    rng = np.random.default_rng(seed)
    size, angle = np.array(page.shape[1::-1]), np.radians(tilt)
    corners = size * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    seen = (corners + rng.uniform(-perspective, perspective, (4, 2)) * size.min()) @ np.array(
        [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    )
    seen += 0.06 * size.max() - seen.min(axis=0)
    width, height = (seen.max(axis=0) + 0.06 * size.max()).astype(int)
    matrix = ProjectiveTransform.from_estimate(seen, corners).params
    sheet = picture(page).convert("RGBA")
    sheet = sheet.transform((width, height), Image.PERSPECTIVE, (matrix / matrix[2, 2]).ravel()[:8], Image.BICUBIC)
    grain = Image.fromarray(rng.uniform(0.6, 1.2, (height // 5, width // 60 + 2)).astype(np.float32))
    scene = picture(np.asarray(grain.resize((width, height), Image.BILINEAR))[..., None] * np.float32(desk))
    scene.paste(sheet, mask=sheet)
    lit = shade(np.asarray(scene.filter(ImageFilter.GaussianBlur(0.7)), np.float32) / 255, rng)
    lit += rng.standard_normal((height, width, 1), np.float32) * 0.012
    picture(lit).save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file)


def _boxed(ink):
    return np.asarray(ImageOps.pad(Image.fromarray(ink).crop(ink_box(ink)), (160, 160)).reduce(4), float)


def likeness(images, truths):
    """The correlation of each pair, whatever their size and place: over 0.85 for a clean cut of the same character."""
    pairs = zip(images, truths, strict=True)
    return np.array(
        [np.corrcoef([ndimage.gaussian_filter(_boxed(x), 1).ravel() for x in pair])[0, 1] for pair in pairs]
    )


def ssim(images, truths):
    return np.mean([structural_similarity(one, other) for one, other in zip(images, truths, strict=True)])
