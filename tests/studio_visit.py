"""The steps of a visit to the studio, taken in a Playwright page."""

import zipfile

from fontTools.ttLib import TTFont
from playwright.sync_api import expect
from scan_scenes import character_page, picture, text_page

MARKUP = "<img src=x>${1+1}{{value}}"
# Draws 十 with a hook, in shares of the pad's side.
STROKES = [[(0.1, 0.4), (0.9, 0.35)], [(0.5, 0.1), (0.5, 0.9), (0.35, 0.8)], [(0.2, 0.75), (0.8, 0.6)]]


def download(card):
    with card.page.expect_download() as started:
        card.locator("a.download").click()
    return started.value


def draw(page, strokes):
    page.locator(".pad canvas").scroll_into_view_if_needed()
    box = page.locator(".pad canvas").bounding_box()
    for stroke in strokes:
        for number, (x, y) in enumerate(stroke):
            page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
            if number == 0:
                page.mouse.down()
        page.mouse.up()


def give_samples_in_chinese(page, tmp_path):
    expect(page.get_by_role("heading", name="提供样字")).to_be_visible()
    card = page.locator("#font-samples")
    card.locator("[type=file]").set_input_files({"name": "a&amp;b.jpg", "mimeType": "image/jpeg", "buffer": b"no"})
    expect(card.locator(".notes .problem")).to_contain_text("b.jpg: 不是图片")
    picture(character_page("永和九年岁在", 3)[0]).save(photo := tmp_path / "照片.jpg")
    card.get_by_text("照片上写的内容").click()
    card.locator("textarea").fill("永和九年，岁在")
    card.locator("[type=file]").set_input_files(photo)
    expect(card.locator(".tiles button")).to_have_text(list("永和九年岁在"))
    card.get_by_role("button", name="样本 2").click()
    card.get_by_role("tab", name="手绘").click()
    card.get_by_label("请写这个字").fill("寸")
    draw(page, [[(0.5, 0.5)]])
    expect(card.get_by_role("button", name="添加")).to_be_disabled()
    card.get_by_role("button", name="撤销一笔").click()
    draw(page, STROKES)
    card.get_by_role("button", name="添加").click()
    expect(card).to_contain_text("已采用 6 个，共 7 个")
    expect(card.locator(".tiles button").last).to_have_text("寸")


def try_styles(page):
    expect(page.locator("#font-samples")).to_contain_text("6 of 7 in use")
    card, preview = page.locator("#font-style"), page.locator("#font-preview .specimen")
    expect(card.get_by_label("My samples").first).to_be_checked()
    card.get_by_label("Type anything").fill(f"好喆{MARKUP}")
    expect(preview).to_have_text(f"好喆{MARKUP}")
    expect(card.locator(".warning")).to_have_text("These cannot be drawn: 喆")
    assert page.evaluate("document.fonts.load('1em \"Studio preview\"', '好').then((faces) => faces.length)") == 1

    def changes_the_font(action):
        before = card.locator("style").text_content()
        action()
        page.wait_for_function("(old) => document.querySelector('#font-preview style').textContent != old", arg=before)

    changes_the_font(card.get_by_role("button", name="Try a random style").click)
    card.get_by_role("button", name="Blend two styles").click()
    changes_the_font(card.locator("fieldset", has_text="Blend with").get_by_label("My samples").check)
    changes_the_font(card.get_by_label("My samples").first.check)


def build_a_font(page, studio):
    card = page.locator("#font-build")
    card.get_by_role("button", name="Build my font").click()
    expect(card.get_by_role("status")).to_contain_text("Drawing")
    card.get_by_role("button", name="Cancel").click()
    expect(card.get_by_role("status")).to_have_text("Cancelled.")
    assert not list(studio.workspace.glob("outputs/*/"))

    card.get_by_label("Only those I type").check()
    card.get_by_role("button", name="Build my font").click()
    expect(card.get_by_role("alert")).to_contain_text("type the Chinese characters")
    card.get_by_label("The characters", exact=True).fill("/你好.txt")
    card.get_by_label("Name", exact=True).fill("../<b>我的")
    card.get_by_role("button", name="Build my font").click()
    expect(card.locator("a.download")).to_have_text("Download ../<b>我的.ttf")
    font = TTFont(download(card).path())
    assert set(map(ord, "你好永寸A。")) <= set(font.getBestCmap()) and ord("和") not in font.getBestCmap()
    assert "../<b>我的" in {record.toUnicode() for record in font["name"].names}


def write_pages(page, tmp_path):
    page.get_by_role("tab", name="Write pages").click()
    picture(text_page(["the quick brown foxes", "jumped over lazy dogs"])[0]).save(photo := tmp_path / "lines.png")
    page.locator("#page-samples [type=file]").set_input_files(photo)
    page.locator("#page-samples").get_by_role("button", name="Sample 1").click()
    expect(page.locator("#page-samples")).to_contain_text("7 of 8 in use")
    page.get_by_label("Text, in Latin letters").fill("Hello <b>" + "\n" * 40 + "again 好")
    card = page.locator("#page-write")
    page.locator("#page-text").get_by_role("button", name="More options").click()
    page.get_by_label("number input for Line height").fill("1")
    expect(card.get_by_role("alert")).to_contain_text("the line height must be from")
    page.get_by_label("number input for Line height").fill("10")
    card.get_by_label("SVG").check()
    card.get_by_role("button", name="Write my pages").click()
    with zipfile.ZipFile(download(card).path()) as archive:
        assert archive.namelist() == ["page.svg", "page-2.svg"] and b"&lt;b&gt;" in archive.read("page.svg")
    expect(card.locator(".warning")).to_contain_text("好")
    expect(card.get_by_alt_text("The first page")).to_be_visible()
