"""What only a browser shows, in Chromium and in Firefox. One that is absent, or whose driver is, is skipped."""

import shutil

import pytest
from selenium import webdriver
from selenium.common import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 180
# 十, from the pad's centre in shares of its side.
STROKES = [[(-0.4, -0.05), (0, -0.07), (0.4, -0.1)], [(0, -0.4), (0, 0), (0, 0.4)]]
FROM_A_WORD_PROCESSOR = (
    "<p style='font-family: 宋体'><b>春眠</b>不觉晓，“处处”闻啼鸟——</p>"
    "<p>\uf0b7 夜来\u200b风雨声…<br>花落<i>知</i>多\u00ad少 &lt;b&gt;</p>"
)


def found(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]} on PATH")


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = found("chromium", "chromium-browser", "google-chrome")
    for flag in "--headless", "--no-sandbox", "--disable-gpu", "--accept-lang=zh-CN":
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    return webdriver.Chrome(options, webdriver.ChromeService(found("chromedriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = found("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in {
        "intl.accept_languages": "zh-CN",
        "network.dns.disabled": True,
        "fission.autostart": False,
        "dom.ipc.processPrelaunch.enabled": False,
    }.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(found("geckodriver")))


class Page:
    def __init__(self, browser):
        self.browser = browser

    def __getitem__(self, selector):
        """The element, once it is there."""
        return self.until(lambda: self.browser.find_element("css selector", selector))

    def until(self, condition):
        passing = NoSuchElementException, StaleElementReferenceException
        return WebDriverWait(self.browser, PATIENCE, 0.25, passing).until(lambda _: condition())

    def shows(self, selector, text):
        self.until(lambda: text in self[selector].text)

    def values(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(each => each.value)", selector
        )

    def press(self, key):
        ActionChains(self.browser).key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def touch(self, strokes):
        pad, actions = self["canvas"], ActionBuilder(self.browser, PointerInput("touch", "finger"), duration=20)
        side = pad.size["width"]
        for first, *rest in strokes:
            actions.pointer_action.move_to(pad, first[0] * side, first[1] * side).pointer_down()
            for x, y in rest:
                actions.pointer_action.move_to(pad, x * side, y * side)
            actions.pointer_action.pointer_up()
        actions.perform()


@pytest.fixture(params=[chromium, firefox])
def page(request):
    with request.param() as browser:
        browser.set_window_size(1366, 1000)
        yield Page(browser)


@pytest.mark.slow
def test_a_visit(page, command, notes):
    page.browser.get(command.address)
    drop_notes_and_correct_a_label(page, notes)
    draw_with_a_finger(page, len(notes.text))
    reload_and_open_a_second_tab_in_mid_job(page, command)
    paste_from_a_word_processor(page)
    restart_under_the_open_page(page, command)


def drop_notes_and_correct_a_label(page, notes):
    page.shows("#samples h2", "提供样字")
    page["[data-upload=samples]"].send_keys(str(notes.path))
    page["[name=style][value=mine]:checked"]
    assert sum(map(str.__eq__, page.values(".tiles input"), notes.text)) >= 20
    page["#preview[aria-busy=false] .specimen"]
    assert page.browser.execute_script("return document.fonts.load('1em Preview', '春').then(faces => faces.length)")
    assert page[".tiles img"].get_property("naturalWidth") == 128

    page[".tiles input"].click()
    page[".tiles input"].send_keys("令", Keys.TAB, Keys.SPACE)  # and on to leave out the next, by keyboard
    page.shows(".tray-head", f"已采用 {len(notes.text) - 1} 个")
    assert page[".tiles input"].get_dom_attribute("value") == "令"
    assert page.browser.switch_to.active_element.get_dom_attribute("aria-pressed") == "false"


def draw_with_a_finger(page, count):
    page["[name=way][value=draw]"].click()
    page.until(page["canvas"].is_displayed)
    page["[name=prompt]"].send_keys("十")
    page.touch(STROKES)
    page["#add-drawing"].click()
    page.shows("#alert", "一个字")
    page["[name=prompt]"].click()
    page["[name=prompt]"].send_keys("十")
    page["#add-drawing"].click()  # with the same drawing, which the refusal has left alone
    page.until(lambda: page.values(".tiles input")[count:] == ["十"])
    page["#add-drawing"].click()
    page.shows("#alert", "请先写")


def reload_and_open_a_second_tab_in_mid_job(page, command):
    page["[name=font_name]"].send_keys("我的 <b>")
    page["[data-action=build]"].click()
    page["#build progress"]
    page.browser.refresh()
    page[".masthead a"].click()
    page.shows("#build .working", "Cancel")
    assert page.values("[name=font_name]") == ["我的 <b>"]

    first = page.browser.current_window_handle
    page.browser.switch_to.new_window("tab")
    page.browser.get(command.address)
    assert not page["[data-action=build]"].is_enabled()
    page["#build [data-action=cancel]"].click()
    page.shows("#build .jobs", "已取消")
    page.browser.close()
    page.browser.switch_to.window(first)
    page.shows("#build .jobs", "Cancelled.")


def paste_from_a_word_processor(page):
    page["nav a:last-child"].click()
    page["#text"]
    source = page.browser.execute_script(
        "const source = Object.assign(document.createElement('div'), {contentEditable: true, innerHTML: arguments[0]});"
        "return document.querySelector('#alert').appendChild(source)",
        FROM_A_WORD_PROCESSOR,
    )
    source.click()
    page.press("a"), page.press("c")
    page["[name=text]"].click()
    page.press("a"), page.press("v")
    Select(page["[name=paper]"]).select_by_value("squared")
    page["[name=page_format][value=svg]"].click()
    page["[data-action=write]"].click()
    address = page[".download"].get_property("href")
    svg = page.browser.execute_script("return fetch(arguments[0]).then(response => response.text())", address)
    assert all(each in svg for each in "春眠“处处”夜来风雨声花落知多少") and "<b>" not in svg and "Dear" not in svg
    assert not page.browser.find_elements("css selector", ".ready .listed")


def restart_under_the_open_page(page, command):
    typed = page.values("[name=text], [name=paper]")
    command.stop()
    page.shows("#alert", "no longer running")
    command.start()
    page.until(lambda: not page.browser.find_elements("css selector", ".download, .tiles li"))
    page.browser.refresh()
    assert page.values("[name=text], [name=paper]") == typed
