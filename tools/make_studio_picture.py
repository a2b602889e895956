"""Takes the picture in docs/studio.md: the README's simulated photo of notes, and the font built from it.

It needs `fontgan data fetch corpus`, Chromium with its driver, and an openly licensed font for hanzi on the system.
"""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from make_readme_pictures import ROOT, photo_of_notes
from PIL import Image
from selenium import webdriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait


def take(address: str, photo: Path) -> Image.Image:
    options = webdriver.ChromeOptions()
    for flag in "--headless", "--no-sandbox", "--hide-scrollbars", "--window-size=1366,1100":
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:

        def found(selector: str) -> WebElement:
            return WebDriverWait(browser, 600).until(lambda _: browser.find_element("css selector", selector))

        browser.get(f"{address}?lang=en")
        found("[data-upload=samples]").send_keys(str(photo))
        found(".tiles li")
        found("[data-action=build]").click()
        found("[data-busy=false] .download")
        return Image.open(io.BytesIO(found("html").screenshot_as_png))


def main() -> None:
    command = [sys.executable, "-m", "fontgan_tf.cli", "studio", "--port", "0", "--no-browser"]
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command, stdout=subprocess.PIPE) as studio:
        try:
            assert studio.stdout
            photo_of_notes().save(photo := Path(folder, "notes.jpg"), quality=90)
            picture = take(studio.stdout.readline().split()[-1].decode(), photo)
        finally:
            studio.terminate()
    picture.convert("RGB").quantize(256).save(ROOT / "docs" / "pictures" / "studio.png", optimize=True)


if __name__ == "__main__":
    main()
